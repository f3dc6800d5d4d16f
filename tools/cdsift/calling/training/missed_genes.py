"""Cut likely genes out of "non-coding" DNA. Some annotations miss hundreds, and would mislead the training."""

import numpy as np

from cdsift.calling.codon_statistics import CodonStatistics, needs_flipping
from cdsift.calling.input_columns import OPEN_FRAME, RECURRENCE
from cdsift.calling.network_inputs import network_inputs
from cdsift.calling.stretches import best_stretches
from cdsift.calling.tables import Tables
from cdsift.core.arrays import Mask, expand
from cdsift.core.dna import Sequences

_PIECE_BASES = 6000
_ROUNDS = 4
_SUSPECT_CODON_NATS = 10
_SUSPECT_OPEN_FRAME_NATS = 8
_REPEAT_RECURRENCE = 1


def _find_suspects(pieces: Sequences, tables: Tables) -> tuple[Sequences, Mask]:
    """Each piece's best stretch, and whether that looks like a gene."""
    is_flipped = needs_flipping(pieces)
    stretches = best_stretches(pieces, is_flipped, tables)
    statistics = CodonStatistics.of(stretches, is_flipped, tables)
    rows = np.arange(len(pieces))
    inputs = network_inputs(statistics, rows, statistics.likeliest_frames)
    inputs /= tables.constants.units.input_steps
    has_typical_codons = statistics.pair_odds.max(axis=1) > _SUSPECT_CODON_NATS * tables.steps_per_nat
    is_stretch = pieces.lengths > tables.constants.stretch_search.longest_whole_record
    is_long_frame = is_stretch & (np.expm1(inputs[:, OPEN_FRAME]) > _SUSPECT_OPEN_FRAME_NATS)
    is_repeat = inputs[:, RECURRENCE] >= _REPEAT_RECURRENCE  # and so a fair example of non-coding DNA
    return stretches, (has_typical_codons | is_long_frame) & ~is_repeat


def without_missed_genes(source: Sequences, tables: Tables) -> Sequences:
    """Return non-coding DNA without the parts that `tables` take for genes."""
    row, rank = expand((source.lengths + _PIECE_BASES - 1) // _PIECE_BASES)
    starts = source.starts[row] + rank * _PIECE_BASES
    pieces = Sequences(source.letters, starts, np.minimum(starts + _PIECE_BASES, source.ends[row]))
    kept = []
    for _ in range(_ROUNDS):  # each takes the best stretch out of a piece, and looks again at its two sides
        stretches, is_suspect = _find_suspects(pieces, tables)
        kept.append(pieces[~is_suspect])
        side_starts = np.append(pieces.starts[is_suspect], stretches.ends[is_suspect])
        side_ends = np.append(stretches.starts[is_suspect], pieces.ends[is_suspect])
        pieces = Sequences(source.letters, side_starts, side_ends)
    clean = Sequences(
        source.letters,
        np.concatenate([some.starts for some in kept]),
        np.concatenate([some.ends for some in kept]),
    )
    return clean[clean.lengths > 0].packed()
