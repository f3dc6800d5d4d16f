"""What a user may tell the gene finder."""

from dataclasses import dataclass
from typing import Literal, get_args

from cdsift.core.dna import Strand
from cdsift.core.errors import UsageError
from cdsift.core.genetic_code import GeneticCode

OrganismChoice = Literal["auto", "prokaryote", "eukaryote"]


@dataclass(frozen=True)
class GeneFinderSettings:
    organism: OrganismChoice = "auto"
    genetic_code: GeneticCode | None = None
    """None infers each contig's."""
    circular: bool = False
    """Whether every sequence is circular. If not, those are whose headers say so."""
    adapt: bool = True
    strand: Strand = "both"
    threads: int = 1

    def __post_init__(self) -> None:
        for name, value, choices in (
            ("organism", self.organism, OrganismChoice),
            ("strand", self.strand, Strand),
        ):
            if value not in get_args(choices):
                raise UsageError(f"the {name} must be one of {', '.join(get_args(choices))}, not {value!r}")
