"""Run the network along each strand, and keep only its candidate sites, which take far less memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from cdsift.core import dna, progress
from cdsift.core.arrays import Bytes, Floats, Ints, Mask, true_runs
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import GeneticCode
from cdsift.core.parallel import map_threads
from cdsift.genes.eukaryotes import alphabet
from cdsift.genes.eukaryotes import site_kernels as kernels
from cdsift.genes.eukaryotes.model import EukaryoteModel, Settings

_NO_MASKING = np.empty(0, bool)


@dataclass(frozen=True, eq=False)
class Strand:
    """One strand of a sequence, read from its own 5' end. So a reverse complement has the same two strands."""

    triplets: Bytes
    is_lower: Mask
    """Empty if the sequence is not soft-masked."""


@dataclass(frozen=True, eq=False)
class Sites:
    """A strand's candidate sites in order, as rows of the columns that `site_kernels` lists."""

    strand: Strand
    integers: Ints
    evidence: Floats


def strand_triplets(letters: Bytes, is_reverse: bool, settings: Settings) -> Bytes:
    """Return the codon index at each position of one strand, or `alphabet.GAP`."""
    if is_reverse:
        letters = np.frombuffer(dna.reverse_complement(letters.tobytes()), np.uint8)
    bases = dna.encode(letters)
    triplets = alphabet.triplets_of(bases)
    starts, ends = true_runs(bases == dna.UNKNOWN)
    is_gap = ends - starts >= settings.shortest_gap
    for start, end in zip(starts[is_gap], ends[is_gap], strict=True):
        triplets[start:end] = alphabet.GAP
    return triplets


def _strands(sequences: Sequences, is_lower: Mask | None, settings: Settings) -> Iterator[Strand]:
    for start, end in zip(sequences.starts.tolist(), sequences.ends.tolist(), strict=True):
        own = _NO_MASKING if is_lower is None else is_lower[start:end]
        if own.all():  # written in lower case, rather than masked
            own = _NO_MASKING
        letters = sequences.letters[start:end]
        yield Strand(strand_triplets(letters, False, settings), own)
        yield Strand(strand_triplets(letters, True, settings), own[::-1])


def tile_logits(triplets: Bytes, start: int, code: GeneticCode, model: EukaryoteModel) -> tuple[int, Floats]:
    """Return the network's outputs for the tile at `start` with its margins, after the position of their first row."""
    settings = model.settings
    first = max(start - settings.tile_margin, 0)
    own = triplets[first : start + settings.tile + settings.tile_margin]
    if (own == alphabet.GAP).all():
        return first, np.zeros((len(own) + 1, alphabet.OUTPUT_COUNT), np.float32)
    return first, model.network.logits(own, code)


@dataclass(frozen=True)
class _Tile:
    sites: Sites
    totals: Floats


def _read_tile(strand: Strand, start: int, code: GeneticCode, model: EukaryoteModel) -> _Tile:
    settings = model.settings
    end = min(start + settings.tile, len(strand.triplets) + 1)
    first_row, logits = tile_logits(strand.triplets, start, code, model)
    room = (end - start) * kernels.MOST_SITES_A_POSITION
    integers = np.empty((room, kernels.INTEGER_COLUMNS), np.int64)
    evidence = np.empty((room, kernels.EVIDENCE_COLUMNS))
    totals = np.zeros((3, kernels.EVIDENCE_COLUMNS))
    count = kernels.find_sites(
        strand.triplets,
        start,
        end,
        logits,
        first_row,
        alphabet.site_kinds(code),
        settings.weakest_site,
        settings.intron_edge_at_gap,
        settings.strongest_base,
        settings.support_distance,
        integers,
        evidence,
        totals,
    )
    return _Tile(Sites(strand, integers[:count].copy(), evidence[:count].copy()), totals)


def _joined(strand: Strand, tiles: Iterable[_Tile], code: GeneticCode) -> Sites:
    totals = np.zeros((3, kernels.EVIDENCE_COLUMNS))
    # These grow in place, where joining a list of arrays would hold a chromosome's sites twice.
    integer_bytes = bytearray()
    evidence_bytes = bytearray()
    for tile in tiles:
        integer_bytes += tile.sites.integers.tobytes()
        evidence_bytes += (tile.sites.evidence + totals[tile.sites.integers[:, kernels.FRAME]]).tobytes()
        totals += tile.totals
    integers = np.frombuffer(integer_bytes, np.int64).reshape(-1, kernels.INTEGER_COLUMNS)
    evidence = np.frombuffer(evidence_bytes, np.float64).reshape(-1, kernels.EVIDENCE_COLUMNS)
    kernels.add_reading_frames(strand.triplets, strand.is_lower, code.is_stop, integers, evidence)
    return Sites(strand, integers, evidence)


def read_sites(
    sequences: Sequences,
    is_lower: Mask | None,
    code: GeneticCode,
    model: EukaryoteModel,
    threads: int,
    task: str,
) -> Iterator[Sites]:
    """Yield the sites of each sequence's forward strand, and then of its reverse strand.

    `is_lower` lies beside `sequences.letters`, and `task` labels the progress bar.
    """
    size = model.settings.tile
    tasks = (
        (strand, start)
        for strand in _strands(sequences, is_lower, model.settings)
        for start in range(0, len(strand.triplets) + 1, size)
    )
    tiles = map_threads(lambda task: _read_tile(*task, code, model), tasks, threads)
    tracked = progress.track(tiles, task, 2 * int((sequences.lengths // size + 1).sum()))
    for strand, own in groupby(tracked, lambda tile: tile.sites.strand):
        yield _joined(strand, own, code)
