"""Count words in the training sequences, and estimate the tables from the counts."""

import numpy as np

from cdsift.calling.constants import AMINO_ACID_CLASSES, GC_BINS, VERSION_1
from cdsift.calling.frames import PAIRS, REVERSE_PAIR
from cdsift.calling.tables import (
    AMINO_ACIDS,
    LINK_DISTANCES,
    MOTIF_CODONS,
    MOTIFS,
    Tables,
    amino_acid_of_codon,
    class_of_codon,
    gc_bin_of_percent,
)
from cdsift.calling.training.genomes import TrainingGenome
from cdsift.calling.training.sampling import LONGEST_READ, Samples
from cdsift.core import dna
from cdsift.core.arrays import Floats, Ints, expand, rolling_codes

_PRIOR_COUNTS = 200
"""A thinly filled row of a table leans on a coarser estimate, as if that had been seen this often."""
_NEIGHBOUR_PRIOR_COUNTS = 30
_NEIGHBOUR_WEIGHT = 2
_LINK_WEIGHT = 4
"""Links are weak, so they are magnified to survive the rounding."""
_FAR_DISTANCES = (13, 16, 19, 23)
"""So far apart, only a protein's composition links two amino acids."""
_BASES_FOR_LINKS = 1_500_000


def _word_starts(samples: Samples, size: int) -> tuple[Ints, Ints]:
    """The sample and the position of each word with no unknown base: in frame if the samples code, else anywhere."""
    step = 3 if samples.is_coding else 1
    words = np.maximum((samples.lengths - samples.coding_starts - size) // step + 1, 0)
    rows, rank = expand(np.where(samples.lengths <= LONGEST_READ, words, 0))
    positions = (samples.starts + samples.coding_starts)[rows] + step * rank
    is_known = rolling_codes(samples.bases == dna.UNKNOWN, size, 0)[positions] == 0
    return rows[is_known], positions[is_known]


def _pair_counts(samples: Samples) -> Ints:
    """By GC bins by pairs of codons. Non-coding DNA is counted on both strands."""
    is_strong = (samples.bases == 1) | (samples.bases == 2)
    gc_percents = 100 * np.add.reduceat(is_strong, samples.starts, dtype=np.int64) // samples.lengths
    gc_bins = gc_bin_of_percent(VERSION_1.inputs)[gc_percents]
    rows, positions = _word_starts(samples, 6)
    pairs = rolling_codes(samples.bases & 3, 6, 2)[positions]
    counts = np.bincount(gc_bins[rows] * PAIRS + pairs, minlength=GC_BINS * PAIRS).reshape(GC_BINS, PAIRS)
    return counts if samples.is_coding else counts + counts[:, REVERSE_PAIR]


def _motif_counts(samples: Samples) -> Ints:
    classes = class_of_codon(VERSION_1.inputs).astype(np.uint16).take(rolling_codes(samples.bases & 3, 3, 2))
    motifs: Ints = classes
    for codon in range(1, MOTIF_CODONS):
        motifs = motifs[:-3] * AMINO_ACID_CLASSES + classes[3 * codon :]
    _, positions = _word_starts(samples, 3 * MOTIF_CODONS)
    return np.bincount(motifs[positions], minlength=MOTIFS)


def word_counts(drawn: list[Samples]) -> Floats:
    """Return, for coding and then non-coding DNA, the counts of each GC bin's pairs of codons and then of motifs.

    Synthetic sequences and long ones are left out.
    """
    counts = np.zeros((2, GC_BINS * PAIRS + MOTIFS))
    for samples in drawn:
        if not samples.is_synthetic and (samples.lengths <= LONGEST_READ).any():
            counts[0 if samples.is_coding else 1] += np.append(_pair_counts(samples), _motif_counts(samples))
    return counts


def acid_pair_counts(genome: TrainingGenome) -> Floats:
    """Return the counts of pairs of amino acids at each of LINK_DISTANCES, and then far apart."""
    codons = rolling_codes(dna.encode(genome.coding.letters[:_BASES_FOR_LINKS]) & 3, 3, 2)[::3]
    acids = amino_acid_of_codon(VERSION_1.inputs)[codons]

    def count(distance: int) -> Ints:
        return np.bincount(acids[:-distance] * AMINO_ACIDS + acids[distance:], minlength=AMINO_ACIDS**2)

    near = [count(distance) for distance in LINK_DISTANCES]
    far = np.mean([count(distance) for distance in _FAR_DISTANCES], axis=0)
    return np.array([*near, far], float).reshape(-1, AMINO_ACIDS, AMINO_ACIDS)


def next_codon_shares(counts: Floats, codon_prior: Floats, prior_counts: float = _PRIOR_COUNTS) -> Floats:
    """From counts of pairs, return each codon's share after each other one. Thin rows lean on single codons' shares."""
    singles = counts.sum(axis=-2, keepdims=True) + prior_counts * codon_prior
    singles /= singles.sum(axis=-1, keepdims=True)
    return (counts + prior_counts * singles) / (counts.sum(axis=-1, keepdims=True) + prior_counts)


def _neighbour_odds(pairs: Floats) -> Floats:
    """How much more than in non-coding DNA each pair exceeds what two independent codons would give."""
    firsts = pairs.sum(axis=-1, keepdims=True)
    seconds = pairs.sum(axis=-2, keepdims=True)
    expected = firsts * seconds / np.maximum(firsts.sum(axis=-2, keepdims=True), 1)
    coding, noncoding = np.log(
        (pairs.sum(axis=1) + _NEIGHBOUR_PRIOR_COUNTS) / (expected.sum(axis=1) + _NEIGHBOUR_PRIOR_COUNTS)
    )
    return (coding - noncoding).ravel()


def _motif_odds(counts: Floats) -> Floats:
    """Of a motif's last class, given the others. Rare motifs lean on their shorter endings."""
    shares = np.full((2, 1, AMINO_ACID_CLASSES), 1 / AMINO_ACID_CLASSES)
    for earlier in range(MOTIF_CODONS):
        endings = counts.reshape(2, -1, AMINO_ACID_CLASSES**earlier, AMINO_ACID_CLASSES).sum(axis=1)
        prior = _PRIOR_COUNTS * np.tile(shares, (1, endings.shape[1] // shares.shape[1], 1))
        shares = (endings + prior) / (endings + prior).sum(axis=2, keepdims=True)
    return np.log(shares[0] / shares[1]).ravel()


def estimate_tables(words: Floats, acid_pairs: Floats) -> Tables:
    """Return the tables for the results of `word_counts` and `acid_pair_counts`."""
    pairs = words[:, :-MOTIFS].reshape(2, GC_BINS, 64, 64)
    codons = pairs.sum(axis=(1, 2), keepdims=True) + 0.1
    coding, noncoding = next_codon_shares(pairs, codons / codons.sum(axis=3, keepdims=True))
    near, far = np.split(np.log(acid_pairs + _PRIOR_COUNTS), [-1])

    def in_steps(nats: Floats) -> Ints:
        return np.rint(nats * VERSION_1.units.table_steps_per_nat).astype(np.int64)

    return Tables(
        VERSION_1,
        by_gc=in_steps(np.log(coding / noncoding).reshape(GC_BINS, PAIRS)),
        neighbours=in_steps(_NEIGHBOUR_WEIGHT * _neighbour_odds(pairs)),
        acid_links=in_steps(_LINK_WEIGHT * (near - far)),
        motifs=in_steps(_motif_odds(words[:, -MOTIFS:])),
    )
