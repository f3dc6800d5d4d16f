"""The decoder's parameters: first from the frame-aware model alone, then fitted to the genome in hand."""

from dataclasses import dataclass

import numpy as np

from cdsift.calling.constants import GC_BINS
from cdsift.calling.frames import PAIRS, REVERSE_CODON, REVERSE_PAIR
from cdsift.calling.model import FrameModel
from cdsift.calling.splice_sites import SITE_WIDTH
from cdsift.core import dna
from cdsift.core.arrays import Floats, Ints
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import BACTERIAL, CODONS, GeneticCode
from cdsift.genes.spliced import decoder_kernels as decoder

_MYCOPLASMA = GeneticCode.numbered(4)
STARTS = [CODONS.index(codon) for codon in BACTERIAL.starts]
_SURE_STOPS = [CODONS.index(codon) for codon in _MYCOPLASMA.stops]
(REASSIGNED_STOP,) = (CODONS.index(codon) for codon in BACTERIAL.stops if codon not in _MYCOPLASMA.stops)
(TRYPTOPHAN,) = (CODONS.index(codon) for codon in BACTERIAL.codons_of("W"))

# Costs and scores are in nats. These were chosen on the validation genomes of docs/model-card.md.
START_COSTS = np.array((4.0, 6.0, 6.5))
"""For each of STARTS."""
INTRON_COSTS = np.array((13.0, 14.0))
ANYWHERE_COST, STOP_READ_THROUGH_COST = 8.0, 12.0
_EDGE_COST, _TGA_COST_IF_CODE_UNKNOWN, _UNKNOWN_CODON_COST = 2.0, 3.0, 0.5
_TEMPERING = 0.65
"""Codons are less independent than the tables assume, so their evidence is discounted."""
_IMPOSSIBLE = 1000.0


def _both_strands(table: Floats) -> Floats:
    return np.ascontiguousarray(np.stack((table, table[:, REVERSE_PAIR]), axis=-1), np.float32)


@dataclass(frozen=True)
class GenomeModel:
    frame_model: FrameModel
    adapted: Floats
    """Regional GC bins by pairs: log odds learned from this genome."""
    adapted_shares: Floats
    """For each bin, their weight against the frame-aware model's tables."""
    start_costs: Floats
    tga_costs: Floats
    """For each bin, of reading through TGA. It is zero in genetic code 4."""
    anywhere_cost: float
    intron_costs: Floats
    site_shares: Floats | None
    base_shares: Floats
    density: float
    """The share of the genome that codes."""

    @classmethod
    def general(cls, model: FrameModel) -> "GenomeModel":
        return cls(
            frame_model=model,
            adapted=np.zeros((GC_BINS, PAIRS)),
            adapted_shares=np.zeros(GC_BINS),
            start_costs=START_COSTS,
            tga_costs=np.where(
                np.arange(GC_BINS) < model.constants.stretch_search.gc_poor_bins,
                _TGA_COST_IF_CODE_UNKNOWN,
                STOP_READ_THROUGH_COST,
            ),
            anywhere_cost=ANYWHERE_COST,
            intron_costs=INTRON_COSTS,
            site_shares=model.splice_sites,
            base_shares=np.full(4, 0.25),
            density=0.5,
        )

    @property
    def prior_log_odds(self) -> float:
        """Of a region that the decoder proposes. The benefit of the doubt grows with the density of genes."""
        return 2.5 + float(np.log(self.density / (1 - self.density)))

    def _codon_scores(self) -> Floats:
        """Regional GC bins by codons by strands by roles. The last codon is one with an unknown base."""
        scores = np.full((GC_BINS, 65, 3), -_IMPOSSIBLE)
        scores[:, :, decoder.INSIDE] = 0.025 + 0.07 * self.density  # an open frame is itself evidence
        scores[:, 64, decoder.INSIDE] = -_UNKNOWN_CODON_COST
        scores[:, _SURE_STOPS, decoder.INSIDE] = -STOP_READ_THROUGH_COST
        scores[:, REASSIGNED_STOP, decoder.INSIDE] = -self.tga_costs
        scores[:, STARTS, decoder.OPENING] = -self.start_costs
        scores[:, [*_SURE_STOPS, REASSIGNED_STOP], decoder.CLOSING] = 0
        scores[self.tga_costs < 1, REASSIGNED_STOP, decoder.CLOSING] = -_IMPOSSIBLE
        return np.stack((scores, scores[:, [*REVERSE_CODON, 64], ::-1]), axis=2).astype(np.float32)

    def _site_scores(self) -> Floats:
        """Strands by positions by codes."""
        scores = (
            np.zeros((SITE_WIDTH, 4))
            if self.site_shares is None
            else np.log(self.site_shares / self.base_shares)
        )
        return np.pad((scores, scores[:, ::-1]), ((0, 0), (0, 0), (0, 1)), constant_values=-1)

    def decode(self, pieces: Sequences) -> Ints:
        pieces = pieces.trimmed()
        tables = self.frame_model.tables
        introns = (_IMPOSSIBLE, _IMPOSSIBLE) if self.site_shares is None else self.intron_costs
        return decoder.decode(
            dna.encode(pieces.letters),
            pieces.starts,
            pieces.ends,
            _both_strands(_TEMPERING * tables.by_gc / tables.steps_per_nat),
            (1 - self.adapted_shares).astype(np.float32),
            _both_strands(_TEMPERING * self.adapted * self.adapted_shares[:, None]),
            self._codon_scores().ravel(),
            self._site_scores(),
            np.array((self.anywhere_cost, 0, *introns, _EDGE_COST)),
            tables.gc_bin_of_percent,
        )
