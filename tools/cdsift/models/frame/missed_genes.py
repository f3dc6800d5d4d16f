"""Cut likely genes out of "non-coding" DNA. Some annotations miss hundreds, and would mislead the training."""

from dataclasses import replace

import numpy as np

from cdsift.arrays import expand
from cdsift.dna import Sequences
from cdsift.models.frame import evidence as columns
from cdsift.models.frame.evidence import LONGEST_WHOLE, STEPS_A_UNIT, Evidence, reverse_comes_first
from cdsift.models.frame.genomes import Genome
from cdsift.models.frame.stretches import spans_to_judge
from cdsift.models.frame.tables import PairTables

_PIECE_BASES, _ROUNDS = 6000, 4
_SUSPECT_NATS, _SUSPECT_FRAME_NATS = 10, 8


def without_missed_genes(genome: Genome, tables: PairTables) -> Genome:
    source = genome.noncoding
    row, rank = expand(-(-source.lengths // _PIECE_BASES))
    starts = source.starts[row] + rank * _PIECE_BASES
    pieces = Sequences(source.letters, starts, np.minimum(starts + _PIECE_BASES, source.ends[row]))
    kept = []
    for _ in range(_ROUNDS):  # each takes the best stretch out of a piece, and looks again at what is left
        reverse_first = reverse_comes_first(pieces)
        spans = spans_to_judge(pieces, reverse_first, tables)
        evidence = Evidence.of(spans, pieces.lengths, reverse_first, tables)
        inputs = evidence.inputs / STEPS_A_UNIT
        is_typical = inputs[:, columns.PAIR_SCORES] * np.sqrt(evidence.triplets / 3) > _SUSPECT_NATS
        is_long_frame = (pieces.lengths > LONGEST_WHOLE) & (
            np.expm1(inputs[:, columns.OPEN_FRAME]) > _SUSPECT_FRAME_NATS
        )
        is_suspect = (is_typical | is_long_frame) & (
            inputs[:, columns.RECURRENCE] < 1
        )  # a repeat is a fair example
        kept.append(pieces[~is_suspect])
        pieces, spans = pieces[is_suspect], spans[is_suspect]
        pieces = Sequences(
            source.letters, np.append(pieces.starts, spans.ends), np.append(spans.starts, pieces.ends)
        )
    clean = Sequences(source.letters, *np.concatenate([(one.starts, one.ends) for one in kept], axis=1))
    return replace(genome, noncoding=clean[clean.lengths > 0].packed())
