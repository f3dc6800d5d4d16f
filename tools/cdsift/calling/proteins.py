"""Translate the CDS that a model has found."""

import numpy as np

from cdsift.core.arrays import Ints
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import GeneticCode
from cdsift.models.interface import Scores


def proteins_of(sequences: Sequences, scores: Scores, rows: Ints, code: GeneticCode) -> list[str]:
    """Return the protein of each of `rows`, as `translate_genes` would.

    That function takes a Gene for each record, which makes a job on short reads over a fifth slower.
    """
    assert scores.spans is not None
    spans = scores.spans
    is_reverse = scores.strand[rows] < 0
    stop_bases = 3 * spans.has_stop[rows]
    without_stops = Sequences(
        sequences.letters,
        sequences.starts[rows] + spans.starts[rows] + np.where(is_reverse, stop_bases, 0),
        sequences.starts[rows] + spans.ends[rows] - np.where(is_reverse, 0, stop_bases),
    )
    proteins = np.empty(len(rows), object)
    proteins[~is_reverse] = code.translate_all(without_stops[~is_reverse])
    proteins[is_reverse] = code.translate_all(without_stops[is_reverse].trimmed().reverse_complement())
    for place in np.flatnonzero(spans.has_start[rows]):
        proteins[place] = "M" + proteins[place][1:]
    return proteins.tolist()
