"""A pair of Markov chains, one for each class, whose log-likelihood ratio scores a sequence."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cdsift.core import limits
from cdsift.core.arrays import Floats, Ints
from cdsift.core.dna import Sequences
from cdsift.formats.model_file import Document, finite_array
from cdsift.models.workspace import FeatureSet, Workspace
from cdsift.papers.bamm.schemes import Scheme
from cdsift.papers.bamm.transitions import state_count, transitions

_DECIMALS = 5


def require_order(scheme: Scheme, order: int) -> None:
    """Raise UsageError if a chain of this scheme cannot have this order."""
    limits.require_within(f"the order of {scheme.name}", order, 0, scheme.highest_order)


def stored_numbers(scheme: Scheme, order: int) -> int:
    """Return how many numbers a model file holds for such a chain."""
    states = state_count(scheme, order)
    return states + (states >> scheme.bits) + len(scheme.symbols)


def count_states(sequences: Sequences, sets: Ints, set_count: int, scheme: Scheme, order: int) -> Ints:
    """Return how often each state occurs, as sets by states. `sets` says which set each sequence is in."""
    width = state_count(scheme, order) + 1
    counts = np.zeros(set_count * width, np.int64)
    for chunk in transitions(sequences, scheme, order):
        cells = chunk.in_order()
        cells += np.repeat(sets[chunk.rows] * width, chunk.counts)
        np.add.at(counts, cells, 1)
    return counts.reshape(set_count, width)[:, :-1]


def _log_ratios(counts: Ints) -> Floats:
    """From two classes' counts of alternatives along the last axis. 0 where either class lacks one."""
    with np.errstate(divide="ignore", invalid="ignore"):
        shares = counts / counts.sum(axis=-1, keepdims=True)
        return np.where(counts.all(axis=0), np.log2(shares[0] / shares[1]), 0).round(_DECIMALS).ravel()


@dataclass(frozen=True, eq=False)
class Chain(FeatureSet):
    """As a feature set, it gives the score of each strand."""

    scheme: Scheme
    order: int
    openings: Floats
    """For each context, the log ratio of starting with it, in bits."""
    steps: Floats
    """For each state, the log ratio of its last symbol after its context."""

    @classmethod
    def from_counts(cls, scheme: Scheme, order: int, counts: Ints) -> "Chain":
        """`counts` has the positive class's states, then the negative one's."""
        by_context = counts.reshape(2, -1, 1 << scheme.bits)
        return cls(scheme, order, _log_ratios(by_context.sum(axis=2)), _log_ratios(by_context))

    @cached_property
    def _tables(self) -> tuple[Floats, Floats, Floats]:
        """By state, with a last entry for a state with an unknown base: opening, step, and whether it counts."""
        openings = np.repeat(self.openings, 1 << self.scheme.bits)
        tables = np.pad((openings, self.steps, np.ones(len(self.steps))), ((0, 0), (0, 1))).astype(np.float32)
        return tables[0], tables[1], tables[2]

    def score(self, sequences: Sequences, reverse: bool = False) -> Floats:
        """Return each sequence's log ratio in bits, or NaN if it has no whole transition."""
        openings, steps, is_known = self._tables
        scores = np.zeros(len(sequences))
        used = np.zeros(len(sequences))
        is_opened = np.zeros(len(sequences), bool)
        for chunk in transitions(sequences, self.scheme, self.order, reverse):
            is_first = ~is_opened[chunk.rows] & (np.diff(chunk.rows, prepend=-1) != 0) & (chunk.counts > 0)
            is_opened[chunk.rows] = True
            scores[chunk.rows[is_first]] = openings[chunk.states[chunk.firsts[is_first]]]
            np.add.at(scores, chunk.rows, chunk.sums(steps).astype(float))
            known = chunk.sums(is_known) if chunk.has_unknown else chunk.counts
            np.add.at(used, chunk.rows, known.astype(float))
        return np.where(used > 0, scores, np.nan)

    def shared_score(self, workspace: Workspace, reverse: bool) -> Floats:
        """Return `score`, computed once for all the models that have this chain."""
        return workspace.shared((self.columns[0], reverse), lambda: self.score(workspace.sequences, reverse))

    @property
    def name(self) -> str:
        return f"mm{self.order}" if self.scheme.bits == 2 else f"{self.scheme.name}_o{self.order}"

    @cached_property
    def _fingerprint(self) -> str:
        numbers = np.rint(np.concatenate((self.scheme.symbols, self.openings, self.steps)) * 10**_DECIMALS)
        return f"{zlib.crc32(numbers.astype('<i8').tobytes()):08x}"

    @property
    def columns(self) -> list[str]:
        return [f"bamm_{self.name}_{self._fingerprint}{suffix}" for suffix in ("", "_rc")]

    def mirrors(self) -> list[str]:
        return self.columns[::-1]

    @classmethod
    def covering(cls, columns: Sequence[str]) -> list[FeatureSet]:
        return []  # a chain is learned, so it comes from a model file and not from a name

    def compute(self, workspace: Workspace) -> Floats:
        return np.array([self.shared_score(workspace, reverse) for reverse in (False, True)])

    def to_document(self) -> Document:
        scheme = {**vars(self.scheme), "symbols": "".join(map(str, self.scheme.symbols))}
        return {"scheme": scheme, "order": self.order, "openings": self.openings, "steps": self.steps}

    @classmethod
    def from_document(cls, document: Document) -> "Chain":
        stored = document["scheme"]
        order = int(document["order"])
        symbols = np.array([int(symbol) for symbol in stored["symbols"]], np.uint8)
        scheme = Scheme(
            str(stored["name"]), int(stored["span"]), int(stored["step"]), symbols, int(stored["bits"])
        )
        require_order(scheme, order)
        size = state_count(scheme, order)
        return cls(
            scheme,
            order,
            finite_array(document["openings"], size >> scheme.bits),
            finite_array(document["steps"], size),
        )
