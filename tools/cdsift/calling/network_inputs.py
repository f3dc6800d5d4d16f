"""What the networks are shown: a sequence's statistics, scaled by its length and seen from one frame."""

import numpy as np

from cdsift.calling import network_kernels
from cdsift.calling.codon_statistics import CodonStatistics
from cdsift.calling.constants import Constants
from cdsift.calling.frames import ABSOLUTE_FRAME, FRAMES, REVERSE_CODON
from cdsift.calling.statistics_kernels import LAGS, SUMS
from cdsift.core.arrays import Floats, Ints

# The columns. The first 64 are the codon counts of the reference frame.
TRIPLET_COUNTS = 3 * 64
FIRST_SUM = TRIPLET_COUNTS
FIRST_LAG = FIRST_SUM + SUMS * FRAMES
LOG_CODONS = FIRST_LAG + LAGS
LOG_RECORD_RATIO = LOG_CODONS + 1
IS_STRETCH = LOG_CODONS + 2
GC_SHARE = LOG_CODONS + 3
RECURRENCE = LOG_CODONS + 4
OPEN_FRAME = LOG_CODONS + 5
INPUTS = LOG_CODONS + 6


def _count_order(reference: int) -> Ints:
    """The counts, by offsets by codons, in the order in which a reference frame sees them."""
    offsets = ABSOLUTE_FRAME[reference, :3] % 3
    codons = np.arange(64) if reference < 3 else REVERSE_CODON
    return np.add.outer(64 * offsets, codons).ravel()


_COUNT_ORDER = np.array([_count_order(reference) for reference in range(FRAMES)], np.uint8)


def network_inputs(
    statistics: CodonStatistics, rows: Ints, frames: Ints, record_lengths: Ints, constants: Constants
) -> Floats:
    """Return INPUTS whole numbers for each of `rows`, as seen from its reference frame in `frames`.

    `record_lengths` has, for every row of the statistics, the length of the record that it was measured in.
    """
    settings = constants.inputs
    steps = constants.units.input_steps
    triplets = statistics.triplets[rows]
    gc = statistics.gc_shares[rows]
    codons = np.maximum(triplets / 3, 1.0)
    capped_codons = np.minimum(codons, settings.most_codons)
    # A sum's spread by chance grows with the root of its length.
    scale = steps * np.sqrt(capped_codons) / codons

    inputs = np.empty((len(rows), INPUTS), np.float32)
    squares = np.empty(len(rows), np.int64)
    counts = statistics.counts.reshape(-1, TRIPLET_COUNTS)
    network_kernels.scale_counts(counts, rows, frames, _COUNT_ORDER, scale, inputs, squares)
    network_kernels.scale_sums(
        statistics.sums,
        rows,
        frames,
        ABSOLUTE_FRAME,
        codons,
        scale,
        constants.units.table_steps_per_nat,
        settings.same_amino_acid_chance,
        settings.most_same_amino_acid_excess,
        settings.same_amino_acid_weight,
        FIRST_SUM,
        inputs,
    )
    lag_scale = scale * settings.same_base_weight
    network_kernels.scale_same_bases(
        statistics.same_bases, statistics.triplets, rows, lag_scale, FIRST_LAG, inputs
    )

    record_ratio = record_lengths[rows] / np.maximum(statistics.lengths[rows], 1)
    # How often a triplet recurs at its offset, against chance. Repeats stand out by it.
    recurrence = (squares - triplets + 1) / (3 * codons * codons / 64 + 1)
    # The chance that a codon of random DNA with this GC content is a stop, in the standard code.
    stop_chance = (1 - gc) ** 2 * (1 + gc) / 8
    columns = {
        LOG_CODONS: np.log(capped_codons / settings.typical_codons),
        LOG_RECORD_RATIO: np.log(np.maximum(record_ratio, 1.0)),
        IS_STRETCH: record_lengths[rows] > constants.stretch_search.longest_whole_record,
        GC_SHARE: settings.gc_weight * (gc - settings.typical_gc_share),
        RECURRENCE: np.log(recurrence),
        OPEN_FRAME: np.log1p(codons * stop_chance),
    }
    for column, values in columns.items():
        inputs[:, column] = np.trunc(steps * values)
    return inputs
