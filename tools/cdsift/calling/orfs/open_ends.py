"""Tell a transcript that has lost its start from one whose 5' UTR merely has no stop codon in frame.

UTRs differ much between species, and the share of cut transcripts between samples, so both are learned from the
sample. A transcript with a stop codon upstream of its start has a certain UTR. Cut short within that UTR, it is a
known example of the one case, and cut within its CDS, of the other.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from cdsift.calling.orfs.candidates import Orfs, Strands
from cdsift.calling.orfs.model import OrfModel, OrfSettings
from cdsift.calling.orfs.ranking import Ranking
from cdsift.core.arrays import Floats, Ints, Mask, expand
from cdsift.core.dna import UNKNOWN, Sequences
from cdsift.core.genetic_code import UNKNOWN_CODON, GeneticCode

_CONTEXT = np.array([-6, -5, -4, -3, -2, -1, 3, 4])
"""The places of the Kozak context, from a start codon."""
_NETWORK_ALONE = np.array([1.0, 0.0, 0.0, 0.0])
_ROUNDS = 8


@dataclass(frozen=True)
class Doubts:
    """ORFs that are open to the 5' edge, and also have a start codon."""

    dna: Strands
    strands: Ints
    firsts: Ints
    places: Ints
    """Of the start codon."""
    network_odds: Floats

    @classmethod
    def of(cls, orfs: Orfs, ranking: Ranking, rows: Ints) -> "Doubts":
        """Take those of `rows` that are in doubt."""
        rows = rows[np.isfinite(ranking.open_odds[rows])]
        return cls(
            orfs.dna, orfs.strands[rows], orfs.firsts[rows], ranking.places[rows], ranking.open_odds[rows]
        )

    def __getitem__(self, rows: Mask) -> "Doubts":
        return Doubts(
            self.dna, self.strands[rows], self.firsts[rows], self.places[rows], self.network_odds[rows]
        )

    @property
    def contexts(self) -> Ints:
        """By ORFs and places: the bases around the start codon."""
        places = self.places[:, None] + _CONTEXT
        bases = self.dna.codons.take(places, mode="clip") >> 4
        return np.where(places < self.dna.edges[self.strands, None], UNKNOWN, bases)


@dataclass(frozen=True, eq=False)
class OpenEnds:
    """A sample's own rule. By default it is the network's."""

    codon_odds: Floats = field(default_factory=lambda: np.zeros(UNKNOWN_CODON + 1))
    """Of a CDS against a 5' UTR."""
    context_odds: Floats = field(default_factory=lambda: np.zeros((len(_CONTEXT), UNKNOWN + 1)))
    """Of an inner start codon against a true one."""
    weights: Floats = field(default_factory=_NETWORK_ALONE.copy)
    """Of the network's odds, of the sums of those two, and of a constant."""

    def inputs(self, doubts: Doubts) -> Floats:
        owners, ranks = expand((doubts.places - doubts.firsts) // 3)
        codons = doubts.dna.codons[doubts.firsts[owners] + 3 * ranks]
        upstream = np.bincount(owners, self.codon_odds[codons], len(doubts.places))
        context = self.context_odds[np.arange(len(_CONTEXT)), doubts.contexts].sum(axis=1)
        # Neighbouring codons are not independent, so a long sum counts for less.
        return np.column_stack((doubts.network_odds, np.arcsinh(upstream), context, np.ones(len(context))))

    def odds(self, doubts: Doubts) -> Floats:
        """Return the log odds that each has lost its start."""
        return np.asarray((self.inputs(doubts) * self.weights).sum(axis=1))


@dataclass(frozen=True)
class SampleGenes:
    """Transcripts with one gene each, read along that gene. Offsets are on the transcript."""

    sequences: Sequences
    firsts: Ints
    """Of the first codon after the last stop upstream, or after the edge."""
    starts: Ints
    ends: Ints
    has_leader: Mask
    """Whether a stop codon upstream shows that all before the start codon is UTR."""


def _known_cases(genes: SampleGenes, rows: Ints, cuts: Ints, code: GeneticCode, model: OrfModel) -> Doubts:
    """The transcripts `rows`, cut at these offsets, which are in frame."""
    origins = genes.sequences.starts[rows]
    ends = np.minimum(
        np.maximum(cuts, genes.starts[rows]) + model.settings.known_case_bases, genes.sequences.lengths[rows]
    )
    orfs = Orfs(Sequences(genes.sequences.letters, origins + cuts, origins + ends), False, code, model)
    return Doubts.of(
        orfs, Ranking.of(orfs, model), np.flatnonzero(orfs.firsts == orfs.dna.edges[orfs.strands])
    )


def _log_ratios(counts: Ints, others: Ints, imagined: float) -> Floats:
    """Along the last axis, whose last place is for the unknown: of `counts` against the fewer `others`."""
    shares = (counts[..., :-1] + 1) / (counts[..., :-1] + 1).sum(axis=-1, keepdims=True)
    theirs = others[..., :-1] + imagined * shares
    ratios = np.log(shares * theirs.sum(axis=-1, keepdims=True) / theirs)
    return np.concatenate((ratios, np.zeros_like(ratios[..., :1])), axis=-1)


def _counted(
    genes: SampleGenes, dna: Strands, rows: Mask, whole: Doubts, cut: Doubts, settings: OrfSettings
) -> OpenEnds:
    origins = dna.edges[:-1:2]
    owners, ranks = expand((genes.ends - genes.starts) // 3 * rows)
    coding = dna.codons[(origins + genes.starts)[owners] + 3 * ranks]
    owners, ranks = expand(np.clip(genes.starts - 2, 0, settings.leader_bases) * (rows & genes.has_leader))
    leaders = dna.codons[(origins + genes.starts)[owners] - 3 - ranks]
    in_cds, in_leaders = (np.bincount(own, minlength=UNKNOWN_CODON + 1) for own in (coding, leaders))
    inner, true = ((own.contexts[:, :, None] == np.arange(UNKNOWN + 1)).sum(axis=0) for own in (cut, whole))
    return OpenEnds(
        _log_ratios(in_cds, in_leaders, settings.imagined_triplets),
        _log_ratios(inner, true, settings.imagined_starts),
    )


def _fitted_weights(whole: Floats, cut: Floats, pull: float) -> Floats:
    """Logistic regression by Newton's method, pulled to the network's rule. Each class counts as the rarer does."""
    inputs = np.vstack((whole, cut))
    sizes = [len(whole), len(cut)]
    is_cut = np.repeat([0, 1], sizes)
    shares = np.repeat(min(sizes) / np.maximum(sizes, 1), sizes)
    weights = _NETWORK_ALONE.copy()
    for _ in range(_ROUNDS):
        chances = 0.5 + 0.5 * np.tanh(inputs @ weights / 2)
        slope = inputs.T @ (shares * (chances - is_cut)) + pull * (weights - _NETWORK_ALONE)
        # A floor under the curvature keeps the steps short.
        curvature = (inputs.T * shares * np.maximum(chances * (1 - chances), 0.02)) @ inputs + pull * np.eye(
            len(weights)
        )
        weights -= np.linalg.solve(curvature, slope)
    return weights


def fit_open_ends(genes: SampleGenes, doubts: Doubts, code: GeneticCode, model: OrfModel) -> OpenEnds:
    """Return the rule that a sample teaches. `doubts` are those of its genes."""
    settings = model.settings
    rows = np.arange(len(genes.starts))
    shares = rows * (np.sqrt(5) - 1) / 2 % 1  # spread evenly, with no need of a seed
    closed = np.flatnonzero(genes.has_leader)
    in_leaders = genes.firsts + 3 * (shares**2 * (genes.starts - genes.firsts) / 3).astype(int)
    in_cds = genes.starts + 3 + 3 * (shares * (genes.ends - genes.starts) / 6).astype(int)
    whole = _known_cases(genes, closed, in_leaders[closed], code, model)
    cut = _known_cases(genes, rows, in_cds, code, model)

    # Each half of the cases is judged by the counts of the other, or the counts would be trusted too much.
    dna = Strands.of(genes.sequences)
    inputs = []
    for half in range(2):
        is_whole = closed[whole.strands >> 1] % 2 == half
        is_cut = (cut.strands >> 1) % 2 == half
        other = _counted(genes, dna, rows % 2 != half, whole[~is_whole], cut[~is_cut], settings)
        inputs.append((other.inputs(whole[is_whole]), other.inputs(cut[is_cut])))
    of_whole, of_cut = map(np.vstack, zip(*inputs, strict=True))
    weights = _fitted_weights(of_whole, of_cut, settings.network_pull)
    rule = replace(_counted(genes, dna, rows >= 0, whole, cut, settings), weights=weights)

    # What is left is the prior: the log odds of the share of doubtful transcripts that explains the sample best.
    priors = np.arange(-settings.most_open_odds, settings.most_open_odds + 0.1, 0.5)[:, None]
    likelihoods = np.logaddexp(0, rule.odds(doubts) + priors) - np.logaddexp(0, priors)
    prior = priors[likelihoods.sum(axis=1).argmax(), 0]
    return replace(rule, weights=np.append(weights[:-1], weights[-1] + prior))
