"""List the ORFs of sequences and the possible starts of each, with what the network is told of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from cdsift.calling.frames import REVERSE_CODON
from cdsift.calling.orfs import frame_kernels, start_kernels
from cdsift.calling.orfs.frame_kernels import CORE_END, CORE_START, END, FIRST, STRAND
from cdsift.calling.orfs.model import OrfModel
from cdsift.core.arrays import Bytes, Floats, Ints, Mask
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import BACTERIAL, CODONS, UNKNOWN_CODON, GeneticCode

_ORFS_AT_ONCE = 1024
"""No result depends on it."""
_NO_NEIGHBOUR = 2**40


@dataclass(frozen=True)
class _Lookups:
    """A model's tables as the kernels read them, for the codons of one genetic code."""

    by_pair: Floats
    pair_gains: Floats
    by_codon: Floats
    contexts: Floats
    start_kinds: Ints


@lru_cache(maxsize=16)
def _lookups(model: OrfModel, code: GeneticCode) -> _Lookups:
    usual = code.standard_synonyms
    coding, leader = (model.tables[name][:, usual[:, None], usual] for name in ("coding", "leader"))
    antisense = coding[:, REVERSE_CODON, REVERSE_CODON[:, None]]
    by_pair = np.pad(np.stack((coding, leader, antisense), axis=-1), ((0, 0), (0, 1), (0, 1), (0, 0)))
    by_pair = np.ascontiguousarray(by_pair.reshape(len(by_pair), -1, 3), np.float32)

    start_kinds = np.where(code.is_start, start_kernels.OTHER_START, start_kernels.NO_START)
    for kind, codon in enumerate(BACTERIAL.starts):
        if codon in code.starts:
            start_kinds[CODONS.index(codon)] = kind
    columns = (
        [codon.count("G") + codon.count("C") for codon in CODONS],
        [codon.count("T") + codon.count("C") for codon in CODONS],
        *model.tables["first_codons"][:, usual],
        start_kinds[:-1] == start_kernels.METHIONINE,
        code.is_stop[:-1],
    )
    return _Lookups(
        by_pair,
        by_pair[:, :, start_kernels.PAIR_CODING].copy(),
        np.pad(np.array(columns, np.float32).T, ((0, 1), (0, 0))).copy(),
        np.pad(model.tables["contexts"], ((0, 0), (0, 0), (0, 1))),
        start_kinds,
    )


@dataclass(frozen=True)
class Strands:
    """Both strands of some sequences. Strand 2 * i is the forward one of sequence i, and the next its reverse one."""

    codons: Bytes
    """The codon that begins at each base of each strand. A place is an index into it."""
    edges: Ints
    """The first place of each strand, and then the end of the last."""
    gc_percents: Ints
    """Of each sequence."""

    @classmethod
    def of(cls, sequences: Sequences) -> "Strands":
        edges = np.append(0, np.cumsum(sequences.lengths.repeat(2)))
        found = cls(np.full(edges[-1], UNKNOWN_CODON, np.uint8), edges, np.empty(len(sequences), np.int64))
        frame_kernels.fill_codons(
            sequences.letters, sequences.starts, sequences.lengths, found.codons, found.gc_percents
        )
        return found

    def forward_places(self, strands: Ints, places: Ints) -> Ints:
        """Return where the boundaries before these places lie on the forward strand."""
        return np.where(strands & 1, 2 * self.edges[strands] - places, places)

    def forward_spans(self, strands: Ints, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """Return the left and right ends of spans, as places of the forward strand."""
        heads = self.forward_places(strands, starts)
        tails = self.forward_places(strands, ends)
        return np.minimum(heads, tails), np.maximum(heads, tails)


@dataclass(frozen=True)
class Starts:
    """The possible starts of some ORFs."""

    counts: Ints
    """Of each ORF."""
    places: Ints
    kinds: Ints
    inputs: Floats


class Orfs:
    """The ORFs that may be genes, sequence by sequence. Each runs from stop codon to stop codon, or to an edge."""

    def __init__(self, sequences: Sequences, both_strands: bool, code: GeneticCode, model: OrfModel) -> None:
        self._model = model
        self._lookups = _lookups(model, code)
        self.dna = Strands.of(sequences)
        orfs, gains = self._find(both_strands, code)
        lefts, rights = self.dna.forward_spans(orfs[:, STRAND], orfs[:, CORE_START], orfs[:, CORE_END])
        order = np.argsort(lefts, kind="stable")
        is_shadow = np.zeros(len(order), bool)
        settings = model.settings
        frame_kernels.mark_shadows(
            lefts[order],
            rights[order],
            gains[order],
            settings.shadow_overlap,
            settings.shadow_margin,
            is_shadow,
        )
        kept = order[~is_shadow]
        self._orfs = orfs[kept]
        self.gains: Floats = gains[kept]
        self.strands: Ints = self._orfs[:, STRAND]
        self.firsts: Ints = self._orfs[:, FIRST]
        self.is_open: Mask = self.firsts < self.dna.edges[self.strands] + 3
        self.has_stop: Mask = self._orfs[:, END] + 3 <= self.dna.edges[self.strands + 1]
        self.ends: Ints = self._orfs[:, END] + 3 * self.has_stop

        self._neighbours = np.zeros((len(kept), frame_kernels.NEIGHBOUR_INPUTS), np.float32)
        self._rooms = np.full(len(kept), _NO_NEIGHBOUR)
        frame_kernels.describe_neighbours(
            lefts[kept],
            rights[kept],
            self.dna.forward_places(self.strands, self.ends),
            self.strands,
            self.gains,
            settings.strong_gain,
            settings.neighbour_reach,
            self._neighbours,
            self._rooms,
        )

    def __len__(self) -> int:
        return len(self.gains)

    def _find(self, both_strands: bool, code: GeneticCode) -> tuple[Ints, Floats]:
        settings = self._model.settings
        edges = self.dna.edges
        # No more fit, and the pages that stay untouched cost nothing.
        most = 3 * (edges[-1] // settings.shortest_cds + 1)
        orfs = np.empty((most, STRAND + 1), np.int64)
        gains = np.empty(most)
        count = frame_kernels.find_orfs(
            self.dna.codons,
            np.arange(0, len(edges) - 1, 1 if both_strands else 2),
            edges,
            self._model.gc_bin_of_percent[self.dna.gc_percents],
            self._lookups.pair_gains,
            code.is_stop,
            code.is_start,
            settings.shortest_cds,
            settings.weakest_gain,
            settings.long_cds,
            orfs,
            gains,
        )
        orfs = orfs[:count]
        gains = gains[:count]
        if len(code.starts) > 1:
            return orfs, gains
        rows = orfs[:, STRAND] >> 1
        highest = np.zeros(len(edges) // 2)
        np.maximum.at(highest, rows, gains)
        is_kept = (gains >= settings.weakest_further_gain) | (highest[rows] < settings.overshadowing_gain)
        return orfs[is_kept], gains[is_kept]

    def starts(self) -> Iterator[Starts]:
        """Yield the starts of some of the ORFs at a time, in their order. There is always a first batch."""
        lookups = self._lookups
        for first in range(0, len(self) or 1, _ORFS_AT_ONCE):
            rows = slice(first, first + _ORFS_AT_ONCE)
            counts = np.empty(len(self.gains[rows]), np.int64)
            places, kinds = np.empty((2, len(counts) * start_kernels.MOST_STARTS), np.int64)
            inputs = np.empty((len(places), start_kernels.INPUTS), np.float32)
            total = start_kernels.describe_starts(
                self.dna.codons,
                self.dna.edges,
                self._orfs[rows],
                self._neighbours[rows],
                self._rooms[rows],
                self._model.gc_bin_of_percent,
                lookups.by_pair,
                lookups.by_codon,
                lookups.contexts,
                lookups.start_kinds,
                self._model.settings.shortest_cds,
                self._model.settings.most_gain_lost,
                counts,
                places,
                kinds,
                inputs,
            )
            yield Starts(counts, places[:total], kinds[:total], inputs[:total])
