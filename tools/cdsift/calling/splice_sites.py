"""Weight matrices for the two ends of an intron."""

from collections.abc import Sequence

import numpy as np

from cdsift.core import dna
from cdsift.core.arrays import Floats

EXON_FLANK, DONOR_INTRON, ACCEPTOR_INTRON = 3, 6, 20
"""How many bases on each side describe a site."""
DONOR_WIDTH = EXON_FLANK + DONOR_INTRON
SITE_WIDTH = DONOR_WIDTH + ACCEPTOR_INTRON + EXON_FLANK
"""A donor site and then an acceptor site, end to end."""

_FEWEST_INTRONS = 100


def base_counts(sites: Sequence[bytes]) -> Floats:
    """Positions by bases."""
    codes = dna.encode(np.frombuffer(b"".join(sites), np.uint8)).reshape(-1, SITE_WIDTH)
    return (codes[:, :, None] == np.arange(4)).sum(axis=0).astype(float)


def mean_shares(sites_by_species: Sequence[Sequence[bytes]]) -> Floats | None:
    """Each base's share at each position, with the species weighed alike. None if no species has introns."""
    counts = [base_counts(sites) + 1 for sites in sites_by_species if len(sites) >= _FEWEST_INTRONS]
    return (
        np.mean([one / one.sum(axis=1, keepdims=True) for one in counts], axis=0).round(5) if counts else None
    )
