"""Find what holds open reading frames but no gene: ribosomal RNA, CRISPR arrays and tandem repeats."""

from functools import lru_cache

import numpy as np

from cdsift.core.arrays import Bytes, Ints
from cdsift.core.dna import Sequences
from cdsift.core.gene import Gene
from cdsift.genes import layout_kernels as kernels
from cdsift.genes.layout_kernels import RNA_WORD
from cdsift.genes.model import GeneModel


def _runs(starts: Ints, ends: Ints, widest_gap: int, fewest: int) -> Ints:
    """Join sorted spans that lie close, and return the start and end of each run of at least `fewest`."""
    if not len(starts):
        return np.empty((0, 2), np.int64)
    firsts = np.flatnonzero(np.append(True, starts[1:] - ends[:-1] > widest_gap))
    lasts = np.append(firsts[1:], len(starts)) - 1
    return np.column_stack((starts[firsts], ends[lasts]))[lasts - firsts + 1 >= fewest]


@lru_cache(maxsize=1)
def _rna_slots(model: GeneModel) -> Ints:
    """A word that loses its slot to another is not missed, as a gene has hundreds."""
    slots = np.full(kernels.RNA_SLOTS, -1, np.int32)
    slots[kernels.word_slot(model.rna_words)] = model.rna_words  # type: ignore[arg-type]
    return slots


def ribosomal_rna(bases: Bytes, piece_starts: Ints, model: GeneModel) -> Ints:
    """Return the stretches that are dense in words which the ribosomal RNA of many genera shares."""
    found = np.empty(len(bases), np.int64)
    ends = found[: kernels.find_words(bases, _rna_slots(model), found)]
    # Overlapping words are one piece of evidence, and a match of a single word is often chance.
    matches = _runs(ends - RNA_WORD, ends, 0, model.settings.rna_words_in_a_match)
    pieces = np.searchsorted(piece_starts, matches[:, 0], "right")
    runs = [
        _runs(own[:, 0], own[:, 1], model.settings.rna_widest_gap, model.settings.rna_fewest_matches)
        for own in np.split(matches, np.flatnonzero(np.diff(pieces)) + 1)
    ]
    return np.concatenate(runs)


def crispr_arrays(bases: Bytes, model: GeneModel) -> Ints:
    """Return the runs of three copies or more of a short repeat, with spacers that differ."""
    settings = model.settings
    found = np.empty((len(bases) // settings.crispr_shortest_repeat, 3), np.int64)
    count = kernels.find_spaced_repeats(
        bases,
        settings.crispr_shortest_repeat,
        settings.crispr_shortest_spacer,
        settings.crispr_longest_period,
        found,
    )
    first_copies, second_copies, lengths = found[:count].T
    return _runs(first_copies, second_copies + lengths, 0, 2)


def drop_tandem_repeats(sequences: Sequences, genes: dict[int, list[Gene]], model: GeneModel) -> None:
    """Take out of each row's genes those that are little else than copies of a short unit, as a satellite is."""
    listed = [(row, gene.segments[0][0], gene.segments[-1][1]) for row, own in genes.items() for gene in own]
    rows, starts, ends = np.array(listed, np.int64).reshape(-1, 3).T
    offsets = sequences.starts[rows]
    is_repeat = np.empty(len(rows), bool)
    kernels.mark_tandem_repeats(
        sequences.letters,
        offsets + starts,
        np.minimum(offsets + ends, sequences.ends[rows]),
        model.settings.longest_repeat_period,
        model.settings.repeat_share,
        is_repeat,
    )
    for row, start, end in (listed[index] for index in np.flatnonzero(is_repeat)):
        genes[row] = [gene for gene in genes[row] if (gene.start, gene.end) != (start, end)]
