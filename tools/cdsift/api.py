"""The tools' steps on sequences in memory. `cdsift` exports all of this; docs/python.md is the guide."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from cdsift.core.dna import Sequences
from cdsift.models.interface import Model
from cdsift.models.registry import bundled_model

Texts = Iterable[str | bytes]


class Region(NamedTuple):
    """`sequences[row][start:end]`."""

    row: int
    start: int
    end: int
    strand: str
    phase: int
    """Bases before the first whole codon on that strand, or -1 where the model cannot tell."""
    score: float


def scan(sequences: Texts, model: Model | None = None, adapt: bool = True) -> list[Region]:
    """Locate coding regions, as `coding-scan` does."""
    from cdsift.genes.scanner import Scanner, ScanSettings

    genome = Sequences.of(sequences)
    found = Scanner.prepare(model or bundled_model(), [genome], ScanSettings(adapt=adapt)).regions(genome)
    strands = np.array(["", "+", "-"])[found.strands]
    columns = found.rows, found.starts, found.ends, strands, found.phases, found.scores
    return list(map(Region, *(column.tolist() for column in columns)))
