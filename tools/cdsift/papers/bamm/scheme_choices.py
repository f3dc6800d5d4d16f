"""What `--scheme` can name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cdsift.core.arrays import Mask
from cdsift.core.dna import Sequences
from cdsift.core.errors import UsageError
from cdsift.formats.inputs import PathLike
from cdsift.formats.scheme_file import read_scheme_file
from cdsift.papers.bamm.chains import count_states, require_order
from cdsift.papers.bamm.schemes import GT_RICH, NUCLEOTIDES, STOP_CODONS, Scheme, repeat_scheme

SHIPPED = Path(__file__).parents[2] / "resources" / "schemes"
NAMES = ("ba1", "ba2", "ba3", "ba4", "ap3", "splicing", "gt", "stop", "dup", "yr", "mm5")
PAPER_SCHEMES = ("ba1", "ba2", "ba3", "ba4", "ap3", "splicing", "gt", "dup", "yr")
DEFAULT_ORDER = 10
DEFAULT_WINDOW = 1
DEFAULT_STEP = 1

_A_PRIORI = Scheme.from_bits("ap3", 3, np.zeros(64, bool))
"""A stand-in: which triplets become 1 is learned from the training sequences."""
_SPELLINGS = {"gt-rich": "gt", "gt_rich": "gt", "stop-codon": "stop", "stop_codon": "stop"}


def enriched_words(sequences: Sequences, is_positive: Mask, level: int) -> Mask:
    """The words that are commoner in the positive class."""
    counts = count_states(sequences, (~is_positive).astype(np.int64), 2, NUCLEOTIDES, level - 1).astype(float)
    return counts[0] * counts[1].sum() > counts[1] * counts[0].sum()


@dataclass(frozen=True)
class SchemeChoice:
    """A scheme, and the order of the chain to train on its symbols."""

    scheme: Scheme
    order: int

    def __post_init__(self) -> None:
        require_order(self.scheme, self.order)

    @property
    def is_learned(self) -> bool:
        return self.scheme is _A_PRIORI

    def learn(self, sequences: Sequences, is_positive: Mask) -> Scheme:
        return Scheme.from_bits(self.scheme.name, 3, enriched_words(sequences, is_positive, 3))


def load_scheme(path: PathLike) -> Scheme:
    """Read a scheme file. Raises InputError if it is not one."""
    stored = read_scheme_file(path)
    return Scheme.from_ones(stored.name, stored.level, map(str.upper, stored.ones))


def choose_scheme(
    text: str, order: int = DEFAULT_ORDER, window: int = DEFAULT_WINDOW, step: int = DEFAULT_STEP
) -> SchemeChoice:
    """Interpret a name or a file, perhaps followed by an order of its own, as in "ba3:9".

    `window` and `step` are for "dup" and "yr". Raises UsageError if there is no such scheme, or no such order.
    """
    own_order = re.fullmatch(r"(.+):(\d{1,9})", text)
    if own_order:
        text = own_order[1]
        order = int(own_order[2])
    name = _SPELLINGS.get(text.lower(), text.lower())
    fixed = {scheme.name: scheme for scheme in (GT_RICH, STOP_CODONS, _A_PRIORI, NUCLEOTIDES)}
    if name in fixed:
        return SchemeChoice(fixed[name], order)
    if match := re.fullmatch(r"mm(\d{1,9})", name):
        if own_order and order != int(match[1]):
            raise UsageError(f"{own_order[0]} gives two orders; write {text} or mm{order}")
        return SchemeChoice(NUCLEOTIDES, int(match[1]))
    if match := re.fullmatch(r"(dup|yr)(?:_?w(\d)j(\d))?", name):
        return SchemeChoice(repeat_scheme(match[1], int(match[2] or window), int(match[3] or step)), order)
    if name in NAMES:
        return SchemeChoice(load_scheme(SHIPPED / f"{name}.yaml"), order)
    if not Path(text).exists():
        raise UsageError(f"{text!r} is neither a scheme file nor one of {', '.join(NAMES)}")
    return SchemeChoice(load_scheme(text), order)


def scheme_files(texts: Sequence[str]) -> list[PathLike]:
    """Those of `texts` that may be files, which an output must not replace."""
    return [*texts, *(text.rpartition(":")[0] for text in texts if ":" in text)]
