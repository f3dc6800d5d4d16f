"""Find genes in sequences in memory. `cdsift` exports these calls."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from cdsift.core.dna import Sequences, SequencesLike, Strand
from cdsift.core.errors import InputError
from cdsift.core.gene import Gene
from cdsift.core.genetic_code import GeneticCode
from cdsift.formats import genes as gene_files
from cdsift.formats.inputs import PathLike
from cdsift.formats.outputs import Outputs
from cdsift.formats.records import Records, id_of
from cdsift.formats.sequences import read_genome_batches
from cdsift.genes.blocks import blocks_of
from cdsift.genes.finder import GeneFinder
from cdsift.genes.findings import GENE_FORMATS, ScannedBlock, ScannedSequence
from cdsift.genes.regions import Regions
from cdsift.genes.settings import GeneFinderSettings, OrganismChoice
from cdsift.genes.windows import WindowScanner
from cdsift.models.interface import NO_FRAME, Model, require_model

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class FoundGenes:
    """The genes of some sequences. Iterating gives each `Gene` in turn, and `str` the summary of `coding-scan`."""

    sequences: list[ScannedSequence]
    """In the order given. Each has its `name`, its `genes`, and a `kind` with its `organism` and `code_number`."""

    def __iter__(self) -> Iterator[Gene]:
        return (gene for sequence in self.sequences for gene in sequence.genes)

    def __len__(self) -> int:
        return sum(len(sequence.genes) for sequence in self.sequences)

    def __str__(self) -> str:
        return str(ScannedBlock(self.sequences).findings)

    def __repr__(self) -> str:
        return f"<FoundGenes: {self}>"

    @property
    def by_sequence(self) -> dict[str, list[Gene]]:
        """Each sequence's genes under its name, as `evaluate_genes` takes them."""
        return {sequence.name: sequence.genes for sequence in self.sequences}

    @property
    def ids(self) -> list[str]:
        """The id of each gene's mRNA, which its protein and its CDS have in files."""
        return [name for sequence in self.sequences for name in sequence.transcript_ids]

    @property
    def proteins(self) -> list[str]:
        return gene_files.proteins_of(self.sequences)

    @property
    def cds(self) -> list[str]:
        return [cds.decode() for sequence in self.sequences for cds in sequence.coding_sequences]

    def to_dataframe(self) -> "pd.DataFrame":
        """Return a row for each gene, with its CDS and protein. This needs pandas."""
        import pandas as pd

        names = ("start", "end", "strand", "segments", "corrections", "partial", "score", "confidence")
        return pd.DataFrame(
            {
                "id": self.ids,
                "sequence": [sequence.name for sequence in self.sequences for _ in sequence.genes],
                **{name: [getattr(gene, name) for gene in self] for name in names},
                "genetic_code": [gene.genetic_code.number for gene in self],
                "cds": self.cds,
                "protein": self.proteins,
            }
        )

    def write(
        self,
        gff: PathLike | None = None,
        regions: PathLike | None = None,
        proteins: PathLike | None = None,
        cds: PathLike | None = None,
    ) -> None:
        """Write any of the files of `coding-scan`. Raises OSError if one cannot be written."""
        paths = {"gff": gff, "regions": regions, "proteins": proteins, "cds": cds}
        with Outputs() as outputs:
            for name, path in paths.items():
                if path:
                    header = gene_files.GFF3_HEADER if name == "gff" else b""
                    outputs.write(path, header + GENE_FORMATS[name](ScannedBlock(self.sequences)))


def _header_of(item: Any, number: int) -> str:
    """A Biopython record's description starts with its id if it was read from FASTA, but not otherwise."""
    if not hasattr(item, "annotations") or item.id.startswith("<"):
        return f"sequence{number}"
    return f"{item.id} {item.description} topology={item.annotations.get('topology')}"


def _batches(genome: SequencesLike | PathLike) -> Iterable[Records]:
    if isinstance(genome, str) and len(genome) > 30 and set(genome.upper()) <= set("ACGTUN"):
        raise InputError("expected a file or a list of sequences; put a single sequence in a list")
    if isinstance(genome, str | os.PathLike):
        return read_genome_batches(genome, keep_case=True)
    items = list(genome) if isinstance(genome, Iterator) else genome
    sequences = Sequences.of(items, keep_case=True)
    if isinstance(items, Mapping):
        headers = [str(name) for name in items]
    else:
        headers = [_header_of(item, number) for number, item in enumerate(items, 1)]
    if len({id_of(header) for header in headers} - {""}) < len(headers):
        raise InputError("each sequence of a genome needs a name of its own")
    return [Records(headers, sequences)]


def _scanned(batches: Iterable[Records], settings: GeneFinderSettings) -> list[ScannedSequence]:
    finder = GeneFinder(settings)
    return [
        one for block in blocks_of(batches) for scanned in finder.scan(block) for one in scanned.sequences
    ]


def find_genes(
    genome: SequencesLike | PathLike,
    organism: OrganismChoice = GeneFinderSettings.organism,
    genetic_code: int | str | GeneticCode = "auto",
    circular: bool = GeneFinderSettings.circular,
    adapt: bool = GeneFinderSettings.adapt,
    strand: Strand = GeneFinderSettings.strand,
    threads: int = GeneFinderSettings.threads,
) -> FoundGenes:
    """Find the protein-coding genes of a genome or any other assembly, as `coding-scan` does.

    Args:
        genome: A sequence file; or strings, Biopython records, a pandas column, or a dictionary of them by name.
        organism: "prokaryote" for genes with no introns, "eukaryote", or "auto" to infer it for each sequence.
        genetic_code: The number of an NCBI table, or "auto" to infer it for each sequence.
        circular: Take every sequence for circular, and not only those that say so.
        adapt: Fit the finder to the genome. Without it, no sequence's genes depend on the others.
        strand: "both", or "forward" to report only the genes on the strand given.
        threads: The cores to use.

    Returns:
        The genes, sequence by sequence and from left to right.

    Raises:
        InputError: If a sequence holds anything but nucleotides, or two have one name.
        UsageError: If the organism, the genetic code or the strand is unknown.
    """
    code = None if genetic_code == "auto" else GeneticCode.numbered(genetic_code)
    return FoundGenes(
        _scanned(_batches(genome), GeneFinderSettings(organism, code, circular, adapt, strand, threads))
    )


class Region(NamedTuple):
    """`sequences[row][start:end]`."""

    row: int
    start: int
    end: int
    strand: str
    phase: int
    """Bases before the first whole codon on that strand, or -1 where the model cannot tell."""
    score: float


def scan(sequences: SequencesLike, model: Model | None = None, adapt: bool = True) -> list[Region]:
    """Locate coding regions, as `coding-scan --regions` does. For whole genes and proteins, use `find_genes`.

    Args:
        sequences: Strings, Biopython records or a pandas column.
        model: With one, windows slide along the sequences. With none, the regions are the CDS segments of genes.
        adapt: As in `find_genes`.

    Returns:
        The regions by sequence and position. `pandas.DataFrame` takes them as they are.

    Raises:
        InputError: If a sequence holds anything but nucleotides.
    """
    given = Sequences.of(sequences, keep_case=True)
    if model is not None:
        require_model(model)
        found = Regions.joined([regions for regions, _ in WindowScanner.of(model).scan(given)])
        columns = (
            column.tolist() for column in (found.rows, found.starts, found.ends, found.strands, found.scores)
        )
        return [
            Region(row, start, end, ("", "+", "-")[strand], NO_FRAME, score)
            for row, start, end, strand, score in zip(*columns, strict=True)
        ]
    scanned = _scanned([Records([""] * len(given), given)], GeneFinderSettings(adapt=adapt))
    return sorted(
        Region(row, start, end, gene.strand, phase, gene.score)
        for row, sequence in enumerate(scanned)
        for gene in sequence.genes
        for (start, end), phase in zip(gene.segments, gene.phases(), strict=True)
    )
