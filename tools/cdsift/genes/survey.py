"""Tell each contig's kind of organism and genetic code, and which contigs are of one genome.

The coding stretches in a few windows of each contig are found with no regard for stop codons. A network then weighs
which stop codons lie within them and which at their ends, how densely they lie, and their amino acids. A contig that is
too short to tell takes after the others of its composition.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from cdsift.core.arrays import Floats, Ints, Mask
from cdsift.core.dna import Sequences
from cdsift.genes.bins import bin_contigs
from cdsift.genes.model import GeneModel, GeneSettings
from cdsift.genes.survey_evidence import Measures, measure_contigs, survey_evidence
from cdsift.genes.survey_kernels import IN_KNOWN_WORD

Organism = Literal["prokaryote", "eukaryote", "mitochondrion"]
"""A prokaryote also stands for all else whose genes are packed like its own: viruses, plastids and plasmids."""


class Kind(NamedTuple):
    organism: Organism
    code_number: int


KINDS = (
    Kind("prokaryote", 11),
    Kind("prokaryote", 4),
    Kind("prokaryote", 15),
    Kind("prokaryote", 6),
    Kind("mitochondrion", 5),
    Kind("eukaryote", 1),
    Kind("eukaryote", 6),
)
"""What stop codons and codon usage tell apart. `fine_codes` then parts the codes that have the same stops."""
CODE_CLASSES = np.array([0, 1, 2, 3, 4, 0, 3])
"""For each kind, its output of the network for the code."""
_IS_NUCLEAR = np.array([kind.organism != "mitochondrion" for kind in KINDS])
_IS_EUKARYOTIC = np.array([kind.organism == "eukaryote" for kind in KINDS])


_IMPOSSIBLE = -1e6


def expected_shares(settings: GeneSettings) -> Floats:
    """Return the share of contigs of each of KINDS that is expected before any is seen."""
    eukaryotes = np.where(CODE_CLASSES[-1] == CODE_CLASSES, settings.ciliate_share, settings.eukaryote_share)
    by_organism = np.where(_IS_EUKARYOTIC, eukaryotes, 1 - eukaryotes)
    return by_organism * np.where(CODE_CLASSES == 0, 1, settings.odd_code_share)


def _longness(lengths: Ints, settings: GeneSettings) -> Floats:
    """A column that rises from 0 to 1, where a contig is long enough to speak for itself."""
    return np.minimum(lengths / (2 * settings.survey_window), 1)[:, None]


def _bins_odds(measures: Measures, lengths: Ints, bins: Ints, model: GeneModel) -> Floats:
    """For each contig, the log odds that its bin is a eukaryote's, if that were one long sequence."""
    settings = model.settings
    most = settings.survey_windows * settings.survey_window
    is_member = (np.arange(bins.max() + 1)[:, None] == bins).astype(np.float32)
    weights = is_member * np.minimum(most / np.maximum(is_member @ np.minimum(lengths, most), 1), 1)[:, None]
    pooled = Measures(*(weights @ column for column in vars(measures).values()))
    return np.diff(model.networks["organism"].outputs(survey_evidence(pooled)["organism"]))[bins]


def _log_likelihoods(measures: Measures, lengths: Ints, bins: Ints | None, model: GeneModel) -> Floats:
    """By sequence and kind."""
    settings = model.settings
    outputs = {
        name: model.networks[name].outputs(inputs) for name, inputs in survey_evidence(measures).items()
    }
    # Species differ more than those of the training set show, so a short contig may not overrule its neighbours.
    most = settings.surest_organism * np.sqrt(np.minimum(lengths / settings.survey_window, 1))[:, None] + 2
    odds = np.diff(outputs["organism"])
    if bins is not None:  # a bacterium with few genes shows what it is only over many contigs
        odds += settings.bin_pull * (_bins_odds(measures, lengths, bins, model) - odds)
    eukaryotic = most * np.tanh(odds / most)
    eukaryotic += settings.long_eukaryote_odds * _longness(lengths, settings)
    by_organism = -np.logaddexp(0, np.where(_IS_EUKARYOTIC, -eukaryotic, eukaryotic)) * _IS_NUCLEAR
    by_organism[np.ix_(lengths > settings.longest_prokaryote, ~_IS_EUKARYOTIC)] += _IMPOSSIBLE / 2
    by_kind = outputs["code"][:, CODE_CLASSES] + by_organism
    # What is as sparse as a nucleus but has the stops of code 4 is the mitochondrion of a fungus.
    fungal = outputs["code"][:, [KINDS.index(Kind("prokaryote", 4))]] - np.logaddexp(0, -eukaryotic)
    by_kind[:, ~_IS_NUCLEAR] = np.logaddexp(by_kind[:, ~_IS_NUCLEAR], fungal)
    by_kind[np.ix_(lengths > settings.longest_mitochondrion, ~_IS_NUCLEAR)] += _IMPOSSIBLE / 2
    return by_kind


def _pooled(likelihoods: Floats, lengths: Ints, bins: Ints, settings: GeneSettings) -> Floats:
    """Return each contig's probabilities, with priors from the others of its bin, and those from all the others."""
    expected = expected_shares(settings)
    weights = np.minimum(lengths / settings.bases_a_bin * 10, 10)[:, None]
    priors = expected

    def shares(others: Floats, otherwise: Floats) -> Floats:
        imagined = settings.neighbours_for_half
        return (others + imagined * otherwise) / (others.sum(axis=1, keepdims=True) + imagined)

    for _ in range(12):
        odds = likelihoods * priors
        votes = weights * odds / odds.sum(axis=1, keepdims=True)
        by_bin = np.array([np.bincount(bins, column) for column in votes.T]).T
        assembly = shares(votes.sum(axis=0) - votes, expected) + settings.foreign_share * expected
        # Contigs with few genes gather in bins of their own, so a bin alone may not decide.
        pull = settings.assembly_pull
        priors = shares(by_bin[bins] - votes, assembly) ** (1 - pull) * assembly**pull
    return odds


@dataclass(frozen=True)
class Survey:
    """A value for each sequence."""

    kinds: Ints
    """Indices into KINDS."""
    bins: Ints

    def is_organism(self, organism: Organism) -> Mask:
        return np.array([kind.organism == organism for kind in KINDS])[self.kinds]

    @property
    def code_numbers(self) -> Ints:
        return np.array([kind.code_number for kind in KINDS])[self.kinds]


def survey(
    sequences: Sequences,
    is_circular: Mask,
    allowed: Mask,
    model: GeneModel,
    pool: bool = True,
    threads: int = 1,
) -> Survey:
    """Give each sequence the likeliest of the `allowed` KINDS. Without `pool`, each is judged alone."""
    settings = model.settings
    measures = measure_contigs(sequences, model, threads)
    bins = bin_contigs(measures.tetramers, settings) if pool else None
    outputs = _log_likelihoods(measures, sequences.lengths, bins, model)
    outputs[np.ix_(is_circular, _IS_EUKARYOTIC)] -= settings.circular_odds
    lacks_words = measures.places[:, IN_KNOWN_WORD] < settings.fewest_mitochondrial_words
    outputs[np.ix_(lacks_words, ~_IS_NUCLEAR)] += _IMPOSSIBLE / 4
    outputs[:, ~allowed] += _IMPOSSIBLE
    likelihoods = np.exp(outputs - outputs.max(axis=1, keepdims=True))
    if bins is None:
        return Survey(
            (likelihoods * expected_shares(settings)).argmax(axis=1), np.zeros(len(sequences), np.int64)
        )
    kinds = _pooled(likelihoods, sequences.lengths, bins, settings).argmax(axis=1)
    is_eukaryotic = _IS_EUKARYOTIC[kinds]
    if 0 < is_eukaryotic.sum() < len(kinds):
        # A genome's oddest contigs look a little like the other organism, and a true intruder looks much like it.
        # One with another genetic code is an intruder anyway.
        majority = np.bincount(kinds, sequences.lengths).argmax()
        is_rival = (_IS_EUKARYOTIC[majority] != _IS_EUKARYOTIC) & (CODE_CLASSES[majority] == CODE_CLASSES)
        likelihoods *= np.exp(
            -settings.majority_odds * is_rival * (1 - _longness(sequences.lengths, settings))
        )
        kinds = _pooled(likelihoods, sequences.lengths, bins, settings).argmax(axis=1)
    return Survey(kinds, np.unique(bins * len(KINDS) + kinds, return_inverse=True)[1])
