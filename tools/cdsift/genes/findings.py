"""Sequences with the genes that were found on them, and what that says of the assembly."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from cdsift.core.wording import counted
from cdsift.formats import genes as gene_files
from cdsift.formats.genes import SequenceGenes
from cdsift.genes.survey import Kind

_SHOWN_ORGANISMS = {"prokaryote": "prokaryote or virus"}
_MOST_KINDS_SHOWN = 6


@dataclass(frozen=True, kw_only=True)
class ScannedSequence(SequenceGenes):
    kind: Kind
    indel_rate: float = 0.0
    substitution_rate: float = 0.0
    """Errors a base, as inferred for the sequences of its genome. Both are zero if it was taken to be clean."""


@dataclass
class Findings:
    """Totals of a scan. As text, they are its summary."""

    sequences: Counter[Kind] = field(default_factory=Counter)
    bases: Counter[Kind] = field(default_factory=Counter)
    genes: int = 0
    partial_genes: int = 0
    coding_bases: int = 0
    noisy_bases: int = 0
    indels: float = 0.0
    substitutions: float = 0.0
    """How many the noisy bases are inferred to hold."""
    corrections: int = 0

    def __add__(self, other: "Findings") -> "Findings":
        return Findings(**{name: value + getattr(other, name) for name, value in vars(self).items()})

    def __str__(self) -> str:
        bases = sum(self.bases.values())
        if not bases:
            return "0 genes: there is no sequence to scan"
        kinds = []
        for kind, size in (+self.bases).most_common(_MOST_KINDS_SHOWN):
            text = f"{_SHOWN_ORGANISMS.get(kind.organism, kind.organism)}, genetic code {kind.code_number}"
            kinds.append(
                f"{text} ({counted(self.sequences[kind], 'sequence')}, {size:,} bp)" if size < bases else text
            )
        if len(self.bases) > _MOST_KINDS_SHOWN:
            kinds.append("and others")
        density = (
            f"{1e6 * self.genes / bases:,.0f} genes a Mb, {min(self.coding_bases / bases, 1):.1%} coding"
        )
        genes = f"{counted(self.genes, 'gene')} ({self.partial_genes:,} partial)"
        return f"{genes} in {bases:,} bp, {density}; {'; '.join(kinds)}{self._errors(bases)}"

    def _errors(self, bases: int) -> str:
        if not self.noisy_bases:
            return ""
        where = f" in {self.noisy_bases:,} bp" if self.noisy_bases < bases else ""
        indels, substitutions = self.indels / self.noisy_bases, self.substitutions / self.noisy_bases
        rates = f"{indels:.2%} indels and {substitutions:.1%} substitutions"
        return f"; error rate{where} about {rates}, {counted(self.corrections, 'correction')}"


@dataclass(frozen=True)
class ScannedBlock:
    sequences: list[ScannedSequence]

    @cached_property
    def findings(self) -> Findings:
        findings = Findings()
        for sequence in self.sequences:
            findings.sequences[sequence.kind] += 1
            findings.bases[sequence.kind] += len(sequence.letters)
            findings.genes += len(sequence.genes)
            findings.partial_genes += sum(not (gene.has_start and gene.has_stop) for gene in sequence.genes)
            if sequence.indel_rate:
                findings.noisy_bases += len(sequence.letters)
                findings.indels += sequence.indel_rate * len(sequence.letters)
                findings.substitutions += sequence.substitution_rate * len(sequence.letters)
                findings.corrections += sum(gene.corrections for gene in sequence.genes)
                spans = [(gene.start, gene.end) for gene in sequence.genes]
            else:
                spans = [segment for gene in sequence.genes for segment in gene.segments]
            covered_to = 0
            for start, end in sorted(spans):
                if end > covered_to:  # where genes overlap, a base counts once
                    findings.coding_bases += end - max(start, covered_to)
                    covered_to = end
        return findings


GENE_FORMATS: dict[str, Callable[[ScannedBlock], bytes]] = {
    "gff": lambda block: f"# {block.findings}\n".encode() + gene_files.format_gff3(block.sequences),
    "regions": lambda block: gene_files.format_bed(block.sequences),
    "proteins": lambda block: gene_files.format_proteins(block.sequences),
    "cds": lambda block: gene_files.format_cds(block.sequences),
}


@dataclass(frozen=True)
class FormattedGenes:
    """What some scanned sequences add to the summary, and to each output."""

    findings: Findings
    texts: dict[str, bytes]

    @classmethod
    def of(cls, scanned: ScannedBlock, formats: list[str]) -> "FormattedGenes":
        """`formats` are keys of GENE_FORMATS."""
        return cls(scanned.findings, {name: GENE_FORMATS[name](scanned) for name in formats})
