"""Cut likely genes out of "non-coding" DNA. Some annotations miss hundreds, and would mislead the training."""

from dataclasses import replace

import numpy as np

from cdsift.calling import evidence as columns
from cdsift.calling.evidence import LONGEST_WHOLE, STEPS_A_UNIT, inputs_of
from cdsift.calling.stretches import spans_to_judge
from cdsift.calling.tables import UNITS_A_NAT, Tables
from cdsift.calling.tallies import PAIR_ODDS, Tallies, reverse_comes_first
from cdsift.calling.training.genomes import Genome
from cdsift.core.arrays import expand
from cdsift.core.dna import Sequences

_PIECE_BASES, _ROUNDS = 6000, 4
_SUSPECT_NATS, _SUSPECT_FRAME_NATS = 10, 8


def without_missed_genes(genome: Genome, tables: Tables) -> Genome:
    source = genome.noncoding
    row, rank = expand(-(-source.lengths // _PIECE_BASES))
    starts = source.starts[row] + rank * _PIECE_BASES
    pieces = Sequences(source.letters, starts, np.minimum(starts + _PIECE_BASES, source.ends[row]))
    kept = []
    for _ in range(_ROUNDS):  # each takes the best stretch out of a piece, and looks again at what is left
        reverse_first = reverse_comes_first(pieces)
        spans = spans_to_judge(pieces, reverse_first, tables)
        tallies = Tallies.of(spans, reverse_first, tables)
        inputs = inputs_of(tallies, np.arange(len(spans)), tallies.likeliest, pieces.lengths) / STEPS_A_UNIT
        is_typical = tallies.sums[:, PAIR_ODDS].max(axis=1) > _SUSPECT_NATS * UNITS_A_NAT
        is_long_frame = (pieces.lengths > LONGEST_WHOLE) & (
            np.expm1(inputs[:, columns.OPEN_FRAME]) > _SUSPECT_FRAME_NATS
        )
        is_repeat = inputs[:, columns.RECURRENCE] >= 1  # and so a fair example
        is_suspect = (is_typical | is_long_frame) & ~is_repeat
        kept.append(pieces[~is_suspect])
        pieces, spans = pieces[is_suspect], spans[is_suspect]
        pieces = Sequences(
            source.letters, np.append(pieces.starts, spans.ends), np.append(spans.starts, pieces.ends)
        )
    clean = Sequences(source.letters, *np.concatenate([(one.starts, one.ends) for one in kept], axis=1))
    return replace(genome, noncoding=clean[clean.lengths > 0].packed())
