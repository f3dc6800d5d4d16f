"""Sort contigs into bins by their tetramers, so that those of one genome are learned from together."""

import numpy as np

from cdsift.core.arrays import Floats, Ints
from cdsift.genes.model import GeneSettings

REVERSE_TETRAMER = np.arange(256).reshape(4, 4, 4, 4)[::-1, ::-1, ::-1, ::-1].T.ravel()
_ROUNDS = 6


def _log_chances(counts: Floats) -> Floats:
    """Of each base after the three before it: a Markov chain for each row of tetramer counts."""
    by_context = counts.reshape(-1, 64, 4) + 2
    return np.log(by_context / by_context.sum(axis=2, keepdims=True)).reshape(-1, 256)


def _totals(counts: Floats, bins: Ints) -> Floats:
    return (np.arange(bins.max() + 1)[:, None] == bins).astype(np.float32) @ counts


def _founders(counts: Floats, most: int) -> list[int]:
    """Contigs to start the bins from: each time, the one that those so far explain worst."""
    own_fit = (counts * _log_chances(counts)).sum(axis=1)
    founders = [int(counts.sum(axis=1).argmax())]
    best_fit = np.full(len(counts), -np.inf)
    while len(founders) < most:
        best_fit = np.maximum(best_fit, counts @ _log_chances(counts[founders[-1]])[0])
        founders.append(int((own_fit - best_fit).argmax()))
    return founders


def _merged(totals: Floats, closest: float) -> Ints:
    """Return a new number for each bin, the same for those that are too alike to be of two genomes."""
    numbers = np.arange(len(totals))
    while len(totals) > 1:
        sizes = totals.sum(axis=1, keepdims=True) + 1
        fits = totals / sizes @ _log_chances(totals).T
        # A small bin fits itself better by chance alone, by half a nat for each of its chain's free numbers.
        losses = np.diag(fits)[:, None] - fits - 192 * (1 / sizes + 1 / sizes.T)
        distances = np.minimum(losses, losses.T) + np.diag(np.full(len(totals), np.inf))
        first, second = sorted(np.unravel_index(distances.argmin(), distances.shape))
        if distances[first, second] > closest:
            break
        totals[first] += totals[second]
        totals = np.delete(totals, second, axis=0)
        numbers = np.where(numbers == second, first, numbers - (numbers > second))
    return numbers


def bin_contigs(tetramers: Ints, settings: GeneSettings) -> Ints:
    """Return each contig's bin, numbered from zero. `tetramers` has each one's counts on both strands."""
    counts = tetramers.astype(np.float32)
    most = min(len(counts), settings.most_bins, 2 + int(tetramers.sum()) // (2 * settings.bases_a_bin))
    totals = counts[_founders(counts, most)]
    for _ in range(_ROUNDS):
        bins = np.unique((counts @ _log_chances(totals).T).argmax(axis=1), return_inverse=True)[1]
        totals = _totals(counts, bins)
    return _merged(totals, settings.same_genome_distance)[bins]
