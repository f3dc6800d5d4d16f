"""Count words in the training sequences, and estimate the tables from the counts."""

from collections.abc import Iterable, Sequence

import numpy as np

from cdsift.calling.constants import (
    AMINO_ACID_LETTERS,
    DEFAULTS,
    GC_BINS,
    Constants,
    Peptides,
)
from cdsift.calling.frames import PAIRS, REVERSE_CODON, REVERSE_PAIR
from cdsift.calling.tables import (
    PEPTIDE_STEP,
    Tables,
    amino_acid_of_codon,
    class_numbers,
    gc_bin_of_percent,
)
from cdsift.calling.training.genomes import TrainingGenome
from cdsift.calling.training.samples import Samples
from cdsift.core import dna
from cdsift.core.arrays import Bytes, Floats, Ints, rolling_codes
from cdsift.core.genetic_code import STOP

_PRIOR_COUNTS = 200
"""A thinly filled row of a table leans on a coarser estimate, as if that had been seen this often."""
_CODING_BASES_FOR_PEPTIDES = 9_000_000
_NONCODING_BASES_FOR_PEPTIDES = 600_000
_PEPTIDE_PRIOR_COUNTS = 12
"""For each class of amino acids."""


def _word_starts(samples: Samples, size: int) -> tuple[Ints, Ints]:
    """The positions of the words of known bases: of those in frame, and of those in real non-coding samples."""
    is_barred = (samples.bases == dna.UNKNOWN) | np.repeat(samples.is_synthetic, samples.lengths)
    is_barred[samples.starts] = True  # so that no word joins two samples
    is_whole = rolling_codes(is_barred, size, 0) == 0
    is_in_frame = (samples.places[: 1 - size] == 0) & (samples.places[size - 1 :] == 2)
    is_noncoding = np.repeat(~samples.is_coding, samples.lengths)[: 1 - size]
    return np.flatnonzero(is_whole & is_in_frame), np.flatnonzero(is_whole & is_noncoding)


def pair_counts(samples: Samples) -> Ints:
    """Return counts by classes by GC bins by pairs of codons. Non-coding DNA is counted on both strands."""
    is_strong = (samples.bases == 1) | (samples.bases == 2)
    gc_percents = 100 * np.add.reduceat(is_strong, samples.starts, dtype=np.int64) // samples.lengths
    gc_bins = gc_bin_of_percent(DEFAULTS.inputs)[gc_percents].astype(np.uint16)
    cells = np.repeat(gc_bins * PAIRS, samples.lengths)[:-5] + rolling_codes(samples.bases & 3, 6, 2)
    coding, noncoding = (
        np.bincount(cells[positions], minlength=GC_BINS * PAIRS).reshape(GC_BINS, PAIRS)
        for positions in _word_starts(samples, 6)
    )
    return np.array((coding, noncoding + noncoding[:, REVERSE_PAIR]))


def _words(digits: Ints, radix: int, length: int, step: int = 1) -> Ints:
    """The number that is spelt from each place on, by `length` digits that lie `step` apart."""
    words = digits
    for place in range(1, length):
        words = words[:-step] * radix + digits[step * place :]
    return words


def _peptide_counts(amino_acids: Ints, peptides: Sequence[Peptides], step: int = 1) -> Ints:
    """The counts of each table's words, end to end. Amino acids are numbered as in AMINO_ACID_LETTERS."""
    counts = []
    for table in peptides:
        classes = class_numbers(AMINO_ACID_LETTERS, table.classes).astype(np.int32)[amino_acids]
        counts.append(
            np.bincount(_words(classes, len(table.classes), table.length, step), minlength=table.words)
        )
    return np.concatenate(counts)


def genome_peptide_counts(genome: TrainingGenome, peptides: Sequence[Peptides]) -> Ints:
    """Return the counts of each table's words in the genome's genes, and in all frames of its non-coding DNA."""

    def triplets(letters: Bytes) -> Ints:
        return rolling_codes(dna.encode(letters) & 3, 3, 2)

    in_genes = class_numbers(genome.code.amino_acids, AMINO_ACID_LETTERS).astype(np.uint8)
    elsewhere = amino_acid_of_codon(DEFAULTS.inputs).astype(np.uint8)
    coding = in_genes[triplets(genome.coding.letters[:_CODING_BASES_FOR_PEPTIDES])[::3]]
    forward = triplets(genome.noncoding.letters[:_NONCODING_BASES_FOR_PEPTIDES])
    noncoding = np.append(elsewhere[forward], elsewhere[REVERSE_CODON][forward[::-1]])
    return np.array((_peptide_counts(coding, peptides), _peptide_counts(noncoding, peptides, step=3)))


def protein_peptide_counts(proteins: Iterable[str], peptides: Sequence[Peptides]) -> Ints:
    """Likewise for proteins whose DNA is not at hand. A letter that is no amino acid counts as a stop."""
    numbers = bytes(max(AMINO_ACID_LETTERS.find(chr(byte)), 0) for byte in range(256))
    amino_acids = np.frombuffer(STOP.join(proteins).encode().translate(numbers), np.uint8)
    counts = _peptide_counts(amino_acids, peptides)
    return np.array((counts, np.zeros_like(counts)))


def _next_codon_shares(counts: Floats, codon_prior: Floats) -> Floats:
    """From counts of pairs, return each codon's share after each other one. Thin rows lean on single codons' shares."""
    singles = counts.sum(axis=-2, keepdims=True) + _PRIOR_COUNTS * codon_prior
    singles /= singles.sum(axis=-1, keepdims=True)
    return (counts + _PRIOR_COUNTS * singles) / (counts.sum(axis=-1, keepdims=True) + _PRIOR_COUNTS)


def _last_letter_shares(counts: Floats, radix: int, length: int, prior_counts: float) -> Floats:
    """By classes by words: the share of the last letter, given the others. Rare words lean on their endings."""
    shares = np.full((2, 1, radix), 1 / radix)
    for earlier in range(length):
        endings = counts.reshape(2, -1, radix**earlier, radix).sum(axis=1)
        prior = prior_counts * np.tile(shares, (1, endings.shape[1] // shares.shape[1], 1))
        shares = (endings + prior) / (endings + prior).sum(axis=2, keepdims=True)
    return shares


def _peptide_odds(counts: Floats, table: Peptides) -> Floats:
    """How much more than in non-coding DNA the earlier amino acids favour the last."""
    radix = len(table.classes)
    prior_counts = _PEPTIDE_PRIOR_COUNTS * radix
    alone = _last_letter_shares(counts, radix, 1, prior_counts)
    coding, noncoding = np.log(_last_letter_shares(counts, radix, table.length, prior_counts) / alone)
    return (coding - noncoding).ravel()


def estimate_tables(constants: Constants, pairs: Floats, peptides: Floats) -> Tables:
    """Return the tables for sums of `pair_counts` and of the two kinds of peptide counts."""
    pairs = pairs.reshape(2, GC_BINS, 64, 64)
    codons = pairs.sum(axis=(1, 2), keepdims=True) + 0.1
    coding, noncoding = _next_codon_shares(pairs, codons / codons.sum(axis=3, keepdims=True))

    def in_steps(nats: Floats) -> Ints:
        return np.rint(nats * constants.units.table_steps_per_nat).astype(np.int64)

    peptide_odds = map(_peptide_odds, np.hsplit(peptides, [constants.peptides[0].words]), constants.peptides)
    return Tables(
        constants,
        by_gc=in_steps(np.log(coding / noncoding).reshape(GC_BINS, PAIRS)),
        peptides=tuple(
            in_steps(odds / PEPTIDE_STEP).clip(-127, 127).astype(np.int8) for odds in peptide_odds
        ),
    )
