"""Find each record's insert: what is left of it without adapters, and without tails such as poly-G or poly-A.

Cutadapt would do this through a Python call for each read, which takes longer than all of scoring.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cdsift.calling import tail_kernels
from cdsift.calling.codon_statistics import needs_flipping
from cdsift.calling.constants import Tails
from cdsift.calling.tail_kernels import SEED, SEPARATOR
from cdsift.core import dna
from cdsift.core.arrays import Bytes, Ints, Mask, rolling_codes
from cdsift.core.dna import Sequences


class _AdapterIndex(NamedTuple):
    bases: Bytes
    """Both strands of every adapter, each between two SEPARATORs."""
    is_tip: Mask
    """Whether a base is the one that touches the insert."""
    place_of_seed: Ints
    """By words of SEED bases: a place in `bases` where it starts, or 0."""
    next_place: Ints
    """By places: another with the same word, or 0."""


@lru_cache(maxsize=8)
def _index(adapters: tuple[str, ...]) -> _AdapterIndex:
    bases = [SEPARATOR]
    tips = []
    for adapter in adapters:
        forward = dna.encode(np.frombuffer(adapter.encode(), np.uint8)).tolist()
        tips += [len(bases), len(bases) + 2 * len(forward)]
        bases += [*forward, SEPARATOR, *(3 - base for base in reversed(forward)), SEPARATOR]
    padded = np.array(bases + [SEPARATOR] * SEED, np.uint8)
    index = _AdapterIndex(
        padded,
        np.isin(np.arange(len(padded)), tips),
        np.zeros(4**SEED, np.uint16),
        np.zeros(len(padded), np.uint16),
    )
    seeds = rolling_codes(padded & 3, SEED, 2)
    for place in np.flatnonzero(rolling_codes(padded == SEPARATOR, SEED, 0) == 0):
        index.next_place[place] = index.place_of_seed[seeds[place]]
        index.place_of_seed[seeds[place]] = place
    return index


def find_inserts(records: Sequences, tails: Tails | None) -> Sequences:
    """Return each record's insert, which is the same on either strand. That of a bare adapter is empty."""
    if tails is None:
        return records
    inserts = Sequences(records.letters, records.starts.astype(np.int64), records.ends.astype(np.int64))

    def trim_runs(rows: Ints) -> None:
        tail_kernels.trim_runs(
            records.letters,
            rows,
            tails.mismatch_cost,
            tails.least_run_score,
            tails.shortest_insert,
            inserts.starts,
            inserts.ends,
        )

    trim_runs(np.arange(len(records)))  # poly-G comes after the adapter
    had_adapter = np.empty(len(records), bool)
    tail_kernels.trim_adapters(
        records.letters,
        needs_flipping(inserts),
        *_index(tails.adapters),
        tails.mismatch_cost,
        tails.edge_bonus,
        tails.least_adapter_score,
        tails.reach,
        tails.shortest_insert,
        inserts.starts,
        inserts.ends,
        had_adapter,
    )
    trim_runs(np.flatnonzero(had_adapter))  # and poly-A before it
    return inserts
