"""Train Markov chains, and cross-validate them."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import partial

import numpy as np

from cdsift.core.arrays import Floats, Ints, Mask
from cdsift.core.dna import Sequences
from cdsift.core.errors import InputError
from cdsift.core.parallel import map_threads
from cdsift.datasets.folds import Examples, FoldPlan
from cdsift.models.interface import SCORE_DECIMALS, Training
from cdsift.models.workspace import Workspace
from cdsift.papers.bamm.chains import Chain, count_states, stored_numbers
from cdsift.papers.bamm.model import MarkovModel
from cdsift.papers.bamm.scheme_choices import SchemeChoice
from cdsift.papers.cross_validation import CrossValidation
from cdsift.papers.feature_tables import COUNT_COLUMNS, FeatureTable, base_counts
from cdsift.papers.model_size import require_room_for
from cdsift.papers.strands import both_strand_offset


@dataclass(frozen=True)
class FoldedChain:
    """A chain trained on every fold, and the scores of chains that were each trained without one."""

    chain: Chain
    scores: Floats
    """The forward strand's, then the reverse strand's."""
    untrained_share: float
    """Of held-out transitions, those that one class never showed in training, which add nothing to a score."""


def fold_chain(sequences: Sequences, is_positive: Mask, folds: Ints, choice: SchemeChoice) -> FoldedChain:
    """Train and cross-validate one scheme's chain."""
    rounds = int(folds.max()) + 2  # the last leaves nothing out
    fold_and_class = 2 * folds + ~is_positive
    scores = np.empty((2, len(sequences)))
    untrained = 0
    scheme = choice.scheme
    for fold in range(rounds):
        is_held_out = folds == fold
        if choice.is_learned:
            scheme = choice.learn(sequences[~is_held_out], is_positive[~is_held_out])
        if choice.is_learned or fold == 0:
            counts = count_states(sequences, fold_and_class, 2 * rounds, scheme, choice.order)
            counts = counts.reshape(rounds, 2, -1)
        trained_on = counts.sum(axis=0) - counts[fold]
        chain = Chain.from_counts(scheme, choice.order, trained_on)
        untrained += int(counts[fold][:, ~trained_on.all(axis=0)].sum())
        held_out = sequences[is_held_out].packed()
        scores[:, is_held_out] = [chain.score(held_out, reverse) for reverse in (False, True)]
    return FoldedChain(chain, scores, untrained / max(int(trained_on.sum()), 1))


def _distinct(folded: Iterable[FoldedChain]) -> list[FoldedChain]:
    return list({one.chain.columns[0]: one for one in folded}.values())


def chain_table(
    folded: Iterable[FoldedChain], workspace: Workspace, examples: Examples, folds: Ints
) -> FeatureTable:
    """Return the chains' out-of-fold scores as features."""
    distinct = _distinct(folded)
    return FeatureTable(
        names=[name for one in distinct for name in one.chain.columns],
        values=np.concatenate([one.scores for one in distinct]).T,
        labels=examples.labels,
        lengths=examples.lengths,
        counts=dict(zip(COUNT_COLUMNS, base_counts(workspace).T, strict=True)),
        chains=tuple(one.chain for one in distinct),
        folds=folds,
        source=examples.source,
    )


def combine_chains(
    folded: Iterable[FoldedChain],
    workspace: Workspace,
    examples: Examples,
    folds: Ints,
    plan: FoldPlan,
    name: str | None = None,
) -> CrossValidation:
    """Return the model that scores by the mean of these chains. Raises InputError if a whole class has no score."""
    distinct = _distinct(folded)
    forward, reverse = np.mean([one.scores for one in distinct], axis=0)
    is_scored = np.isfinite(forward + reverse)
    scored = examples[is_scored]
    if len(set(scored.is_positive)) < 2:
        raise InputError("a whole class is too short for one transition; lower the order", examples.source)

    table = chain_table(distinct, workspace, examples, folds)
    names = [chain.name for chain in table.chains]
    default_name = "+".join(names) if len(names) < 3 else f"mean_of_{len(names)}_chains"
    untrained = {one.chain.name: round(one.untrained_share, 8) for one in distinct}
    model = MarkovModel(
        name or default_name,
        Training.describe(scored, untrained_share=untrained, **asdict(plan)),
        both_strand_offset(forward[is_scored], reverse[is_scored], scored.is_positive),
        table.chains,
    )
    return CrossValidation(model, examples, folds, forward.round(SCORE_DECIMALS), table)


def train_markov(
    sequences: Sequences,
    examples: Examples,
    choices: Sequence[SchemeChoice],
    plan: FoldPlan,
    name: str | None = None,
    threads: int = 1,
) -> CrossValidation:
    """Train and cross-validate a chain for each scheme, and the model that takes their mean.

    Raises TooFewExamplesError if the examples cannot fill the folds, and UsageError if the model might be too large
    to load.
    """
    numbers = sum(stored_numbers(choice.scheme, choice.order) for choice in choices)
    require_room_for(numbers, "use fewer schemes, or lower orders")
    folds = examples.folds(plan.folds, plan.seed)
    folded = map_threads(partial(fold_chain, sequences, examples.is_positive, folds), choices, threads)
    return combine_chains(folded, Workspace(sequences), examples, folds, plan, name)
