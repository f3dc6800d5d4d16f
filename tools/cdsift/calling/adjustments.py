"""Corrections to the network's log odds, which are by relative frames by sequences.

constants.py gives the reason for each.
"""

import numpy as np

from cdsift.calling import network_kernels
from cdsift.calling.codon_statistics import CodonStatistics
from cdsift.calling.constants import Constants
from cdsift.calling.network_inputs import RECURRENCE
from cdsift.calling.statistics_kernels import PAIR_ODDS
from cdsift.core.arrays import Floats, Mask
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import GeneticCode


def _holds_stop(inputs: Floats, genetic_code: int) -> Mask:
    stops = np.flatnonzero(GeneticCode.numbered(genetic_code).is_stop)
    return sum((inputs[:, stop] for stop in stops), np.zeros(len(inputs))) > 0


def ranking_shift(odds: Floats, inputs: Floats, statistics: CodonStatistics, constants: Constants) -> Floats:
    """Return what to add to each sequence's odds, for typical codons or for a stop in its likeliest frame."""
    ranking = constants.ranking
    pair_odds = statistics.sums[np.arange(len(inputs)), PAIR_ODDS, statistics.likeliest_frames]
    pair_nats = pair_odds / constants.units.table_steps_per_nat
    typical = pair_nats.clip(ranking.typical_from_nats, ranking.typical_to_nats) - ranking.typical_from_nats
    holds_stop = np.where(
        statistics.gc_shares >= ranking.gc_rich_share,
        _holds_stop(inputs, constants.stretch_search.gc_rich_genetic_code),
        _holds_stop(inputs, constants.stretch_search.gc_poor_genetic_code),
    )
    lost = ranking.share_lost_to_a_stop * np.maximum(odds.max(axis=0) - ranking.sure_nats, 0)
    return np.where(holds_stop, -lost, ranking.typical_weight * typical)


def lower_tandem_repeats(odds: Floats, inputs: Floats, sequences: Sequences, constants: Constants) -> None:
    """Lower, in place, the odds of the sequences that are copies of one unit."""
    repeats = constants.repeats
    suspects = np.flatnonzero(inputs[:, RECURRENCE] > repeats.least_recurrence * constants.units.input_steps)
    is_repeat = np.empty(len(suspects), bool)
    network_kernels.find_tandem_repeats(
        sequences.letters,
        sequences.starts[suspects],
        sequences.lengths[suspects],
        repeats.fewest_copies,
        repeats.longest_unit,
        repeats.most_changes,
        is_repeat,
    )
    rows = suspects[is_repeat]
    odds[:, rows] -= np.maximum(odds[:, rows].max(axis=0) - repeats.highest_nats, 0)
