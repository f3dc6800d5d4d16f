"""Binary abstraction Markov models (Shepard et al. 2012), and their training by cross-validation."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial

import numpy as np

from cdsift.core.arrays import Floats, Ints, Mask
from cdsift.core.dna import Sequences
from cdsift.core.errors import InputError
from cdsift.core.parallel import map_threads
from cdsift.datasets.folds import Examples, FoldPlan
from cdsift.formats.model_file import Document, finite_array
from cdsift.models.interface import SCORE_DECIMALS, CrossValidation, Training
from cdsift.models.workspace import Workspace
from cdsift.papers.bamm.chains import Chain, count_states
from cdsift.papers.bamm.scheme_choices import SchemeChoice
from cdsift.papers.strands import SenseModel, both_strand_offset


@dataclass(frozen=True, eq=False)
class MarkovModel(SenseModel):
    """Its score is the mean of its chains' log-likelihood ratios."""

    kind = "markov"
    chains: tuple[Chain, ...]

    def score_strand(self, workspace: Workspace, reverse: bool) -> Floats:
        total = np.asarray(sum(chain.shared_score(workspace, reverse) for chain in self.chains))
        return total / len(self.chains)

    def parameters(self) -> Document:
        return {
            "both_strand_offset": self.both_strand_offset,
            "chains": [chain.to_document() for chain in self.chains],
        }

    @classmethod
    def from_parameters(cls, name: str, training: Training, document: Document) -> "MarkovModel":
        chains = tuple(Chain.from_document(chain) for chain in document["chains"])
        if not chains:
            raise ValueError("it has no chains")
        return cls(name, training, float(finite_array(document["both_strand_offset"])), chains)


@dataclass(frozen=True)
class FoldedChain:
    chain: Chain
    """Trained on every fold."""
    scores: Floats
    """Out of fold: the forward strand's, then the reverse strand's."""
    untrained_share: float
    """Of held-out transitions, those that one class never showed in training, which add nothing to a score."""


def fold_chain(sequences: Sequences, is_positive: Mask, folds: Ints, choice: SchemeChoice) -> FoldedChain:
    fold_count, order = int(folds.max()) + 1, choice.order
    scores, untrained = np.empty((2, len(sequences))), 0
    scheme, counts = choice.scheme, None
    for fold in range(fold_count + 1):  # the last leaves nothing out
        is_held_out = folds == fold
        if choice.is_learned:
            scheme, counts = choice.learn(sequences[~is_held_out], is_positive[~is_held_out]), None
        if counts is None:
            counts = count_states(sequences, 2 * folds + ~is_positive, 2 * fold_count + 2, scheme, order)
            counts = counts.reshape(fold_count + 1, 2, -1)
        trained_on = counts.sum(axis=0) - counts[fold]
        chain = Chain.from_counts(scheme, order, trained_on)
        untrained += int(counts[fold][:, ~trained_on.all(axis=0)].sum())
        held_out = sequences[is_held_out].packed()
        scores[:, is_held_out] = [chain.score(held_out, reverse) for reverse in (False, True)]
    return FoldedChain(chain, scores, untrained / max(int(trained_on.sum()), 1))


def train_markov(
    sequences: Sequences,
    examples: Examples,
    choices: Sequence[SchemeChoice],
    plan: FoldPlan,
    name: str | None = None,
    threads: int = 1,
) -> CrossValidation:
    is_positive, folds = examples.is_positive, examples.folds(plan.folds, plan.seed)
    folded = map_threads(partial(fold_chain, sequences, is_positive, folds), choices, threads)
    distinct = list({one.chain.columns[0]: one for one in folded}.values())
    forward, reverse = np.mean([one.scores for one in distinct], axis=0)
    is_scored = np.isfinite(forward + reverse)
    if len(set(is_positive[is_scored])) < 2:
        raise InputError("a whole class is too short for one transition; lower the order", examples.source)

    chains = tuple(one.chain for one in distinct)
    untrained = {one.chain.name: round(one.untrained_share, 8) for one in distinct}
    model = MarkovModel(
        name
        or ("+".join(chain.name for chain in chains) if len(chains) < 3 else f"mean_of_{len(chains)}_chains"),
        Training.describe(examples[is_scored], untrained_share=untrained, **asdict(plan)),
        both_strand_offset(forward[is_scored], reverse[is_scored], is_positive[is_scored]),
        chains,
    )
    features = {
        column: row for one in distinct for column, row in zip(one.chain.columns, one.scores, strict=True)
    }
    return CrossValidation(model, examples, folds, forward.round(SCORE_DECIMALS), features)
