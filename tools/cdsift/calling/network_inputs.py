"""What the networks are shown: a sequence's statistics, scaled by its length and seen from one frame."""

from functools import cache

import numpy as np

from cdsift.calling import network_kernels
from cdsift.calling.codon_statistics import CodonStatistics
from cdsift.calling.frames import ABSOLUTE_FRAME, FRAMES, REVERSE_CODON
from cdsift.calling.input_columns import QUICK_INPUTS, RECURRENCE, TANDEM_REPEAT, TRIPLET_COUNTS
from cdsift.core.arrays import Floats, Ints
from cdsift.core.genetic_code import STANDARD, STOP, GeneticCode


def _count_order(reference: int) -> Ints:
    """The counts, by offsets by codons, in the order in which a reference frame sees them."""
    offsets = ABSOLUTE_FRAME[reference, :3] % 3
    codons = np.arange(64) if reference < 3 else REVERSE_CODON
    return np.add.outer(64 * offsets, codons).ravel()


_COUNT_ORDER = np.array([_count_order(reference) for reference in range(FRAMES)], np.uint8)


@cache
def _code_flags(code: GeneticCode) -> tuple[bool, ...]:
    """Whether each standard stop codon stands for an amino acid; and whether one is tryptophan, which is rare."""
    meanings = [code.translate(stop) for stop in STANDARD.stops]
    return *(meaning != STOP for meaning in meanings), "W" in meanings


def network_inputs(
    statistics: CodonStatistics, rows: Ints, frames: Ints, evidence: Floats | None = None
) -> Floats:
    """Return whole numbers for each of `rows`, as seen from its reference frame in `frames`.

    There are QUICK_INPUTS of them, and then those of any further `evidence`, such as the rows' `peptide_odds`.
    """
    constants = statistics.tables.constants
    settings = constants.inputs
    steps = constants.units.input_steps
    evidence = np.empty((len(rows), 0, FRAMES)) if evidence is None else evidence
    inputs = np.empty((len(rows), QUICK_INPUTS + FRAMES * evidence.shape[1]), np.float32)
    network_kernels.write_inputs(
        statistics.counts.reshape(-1, TRIPLET_COUNTS),
        statistics.pair_odds,
        statistics.same_bases,
        statistics.triplets,
        statistics.gc_shares,
        rows,
        frames,
        evidence,
        _COUNT_ORDER,
        _code_flags(statistics.tables.code),
        steps,
        constants.units.table_steps_per_nat,
        settings.most_codons,
        settings.typical_codons,
        settings.typical_gc_share,
        settings.gc_weight,
        settings.same_base_weight,
        inputs,
    )
    suspects = np.flatnonzero(inputs[:, RECURRENCE] > constants.repeats.least_recurrence * steps)
    # From 0, where half of the bases break the repeat, to 4 for a perfect one.
    likeness = 4 * np.maximum(1 - 2 * statistics.changes_from_repeat(rows[suspects]), 0)
    inputs[suspects, TANDEM_REPEAT] = np.trunc(steps * likeness)
    return inputs
