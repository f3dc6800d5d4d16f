"""Scan with the frame-aware model: the decoder proposes regions, and the network judges them."""

import numpy as np

from cdsift.calling.codon_statistics import needs_flipping
from cdsift.calling.model import FrameModel
from cdsift.core.arrays import Floats, Ints
from cdsift.core.dna import Sequences
from cdsift.genes.regions import Pieces, Regions
from cdsift.genes.spliced.decoder_kernels import (
    AT_LONG_INTRON,
    AT_SHORT_INTRON,
    END,
    ENTRY,
    PIECE,
    READING,
    START,
)
from cdsift.genes.spliced.genome_model import GenomeModel


def _log_odds(model: FrameModel, spans: Sequences, readings: Ints) -> Floats:
    """Of each span's own reading, against every other account of it."""
    found = model.frame_odds(spans, np.minimum(spans.lengths, 300), needs_flipping(spans))
    odds = found.odds
    is_own = readings == found.frames
    rivals = np.logaddexp.reduce(np.where(is_own, 0, np.nan_to_num(odds)), axis=0)
    return np.nan_to_num((odds * is_own).sum(axis=0) + np.log(2) - rivals)


def judged_segments(genome: GenomeModel, pieces: Sequences) -> tuple[Ints, Regions]:
    """The decoder's segments, and the same as scored regions of the pieces."""
    segments = genome.decode(pieces)
    segments = segments[segments[:, END] > segments[:, START]]
    is_reverse, lanes = np.divmod(segments[:, READING], 3)
    regions = Regions(
        segments[:, PIECE],
        segments[:, START],
        segments[:, END],
        1 - 2 * is_reverse,
        lanes,
        np.zeros(len(segments)),
    )
    regions.scores[:] = _log_odds(
        genome.frame_model, regions.within(pieces), 3 * is_reverse + (lanes - regions.starts) % 3
    )
    return segments, regions


def scan_pieces(genome: GenomeModel, pieces: Pieces) -> Regions:
    segments, regions = judged_segments(genome, pieces.sequences)
    # Exons vouch for each other: a weak one stands if the chain that it is spliced into is strong.
    chain = np.cumsum(~np.isin(segments[:, ENTRY], (AT_SHORT_INTRON, AT_LONG_INTRON)))
    support = np.bincount(chain, regions.scores)[chain] - regions.scores
    regions.scores[:] += np.clip(0.3 * support, -3, 3) + genome.prior_log_odds
    return pieces.placed(regions[regions.scores > 0])
