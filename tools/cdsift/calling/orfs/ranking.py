"""Apply the network to the ORFs and their starts."""

from dataclasses import dataclass

import numpy as np

from cdsift.calling.orfs import start_kernels
from cdsift.calling.orfs.candidates import Orfs, Starts
from cdsift.calling.orfs.model import OrfModel
from cdsift.core.arrays import Floats, Ints, Mask, expand


def best_of_each(groups: Ints, values: Floats) -> Ints:
    """Return the index of the first highest value in each run of one group."""
    if not len(groups):
        return groups
    firsts = np.flatnonzero(np.diff(groups, prepend=-1))
    highest = np.maximum.reduceat(values, firsts).repeat(np.diff(firsts, append=len(groups)))
    best = np.flatnonzero(values == highest)
    return best[np.diff(groups[best], prepend=-1) != 0]


@dataclass(frozen=True)
class Ranking:
    """A value for each ORF."""

    gene_odds: Floats
    places: Ints
    has_start: Mask
    """Its likeliest start inside its sequence, and whether that is a start codon."""
    open_odds: Floats
    """The log odds that it rather begins before its sequence does. They are infinite where there is no choice."""

    @classmethod
    def of(cls, orfs: Orfs, model: OrfModel) -> "Ranking":
        batches = [_ranked(starts, model) for starts in orfs.starts()]
        return cls(*map(np.concatenate, zip(*batches, strict=True)))


def _ranked(starts: Starts, model: OrfModel) -> tuple[Floats, Ints, Mask, Floats]:
    values = starts.inputs
    for layer in model.layers:
        outputs = np.empty((len(values), layer.shape[1]), np.float32)
        start_kernels.apply_layer(values, layer, -np.inf if layer is model.layers[-1] else 0.0, outputs)
        values = outputs
    ranks, odds = values.T.astype(float)
    owners, _ = expand(starts.counts)
    is_open = starts.kinds == start_kernels.OPEN
    chances = np.exp(ranks - ranks[best_of_each(owners, ranks)][owners])
    gene_odds = np.bincount(owners, chances * odds) / np.bincount(owners, chances)
    with np.errstate(divide="ignore"):
        open_odds = np.log(np.bincount(owners, chances * is_open)) - np.log(
            np.bincount(owners, chances * ~is_open)
        )
    best = best_of_each(owners, np.where(is_open, -np.inf, ranks))
    return gene_odds, starts.places[best], starts.kinds[best] < start_kernels.OPEN, open_odds
