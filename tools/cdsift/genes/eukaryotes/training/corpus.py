"""Read the training sequence, less everything that is held out."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np
from Bio.SeqIO.FastaIO import SimpleFastaParser
from xopen import xopen

from cdsift.core import dna
from cdsift.core.arrays import Bytes, Floats, true_runs
from cdsift.core.genetic_code import STANDARD, STOP, UNKNOWN_CODON
from cdsift.datasets.annotated_genes import AnnotatedGene, AnnotatedSequence
from cdsift.formats.sequences import read_genome
from cdsift.genes.eukaryotes import alphabet
from cdsift.genes.eukaryotes.training import species
from cdsift.genes.eukaryotes.training.labels import LabelledStrand, both_strands, opposite

_SHARED_WORD = 36
_SPACERS = (150, 1200)
_INTRON_END = 900
"""A rebuilt gene keeps this much of each end of an intron."""
_GC_RANK_SPREAD = 0.15


@dataclass(frozen=True)
class Source:
    """Both strands of one set of sequences, end to end."""

    strand: LabelledStrand
    weight: float
    codon_counts: Floats
    is_repeats: bool = False


@dataclass(frozen=True)
class Corpus:
    sources: list[Source]
    proteins: Bytes
    """Places in `alphabet.AMINO_ACIDS`, of many proteins end to end."""


def read_corpus(data: Path, random: np.random.Generator) -> Corpus:
    """Return everything that the network trains on."""
    held_out = _held_out_words(data)
    strands = {
        part: [strand for sequence in part.read(data) for strand in both_strands(sequence)]
        for part in species.REGIONS
    }
    fungal = _intergenic(strands[species.FUNGAL_BACKGROUND])
    human = _intergenic(strands[species.HUMAN_BACKGROUND])
    for parts, background in ((species.FUNGAL_LOCI, fungal), (species.ANIMAL_LOCI, human)):
        for part in parts:
            barred = {name for folder in part.folders for name in _held_out_records(data / folder)}
            loci = [locus for locus in part.read(data) if locus.name not in barred]
            strands[part] = _spaced(loci, held_out, background, random)
    weights = species.REGIONS | species.FUNGAL_LOCI | species.ANIMAL_LOCI
    sources = [_source(strands[part], weight) for part, weight in weights.items()]

    vertebrate = [part for part in weights if part.name.startswith(("Homo", "Genie", "Burset", "G3PO vert"))]
    introns = [intron for part in vertebrate for strand in strands[part] for intron in _introns(strand)]
    rebuilt = _rebuilt_genes(data, introns, random)
    sources.append(_source(_spaced(rebuilt, held_out, human, random), species.REBUILT_GENES_WEIGHT))

    repeats = np.concatenate([letters for path in species.REPEATS for _, letters in read_genome(data / path)])
    bases = dna.encode(repeats)
    both = LabelledStrand.noncoding(np.concatenate((bases, opposite(bases))))
    sources.append(Source(both, species.REPEATS_WEIGHT, np.ones(UNKNOWN_CODON), is_repeats=True))
    return Corpus(sources, _proteins(data))


def _source(strands: list[LabelledStrand], weight: float) -> Source:
    joined = LabelledStrand.joined(strands)
    codons = alphabet.triplets_of(joined.bases)[joined.regions == alphabet.CODING]
    return Source(joined, weight, np.bincount(codons, minlength=UNKNOWN_CODON)[:UNKNOWN_CODON] + 1.0)


def _words(cds: bytes, step: int) -> Iterator[bytes]:
    return (cds[at : at + _SHARED_WORD] for at in range(0, len(cds) - _SHARED_WORD, step))


def _held_out_words(data: Path) -> set[bytes]:
    """Words of the held-out mammalian genes, some of which the sets of single genes also hold."""
    return {
        word
        for part in (species.HUMAN_TEST, species.MOUSE_TEST, species.HUMAN_VALIDATION)
        for sequence in part.read(data)
        for gene in sequence.genes
        for word in _words(gene.cds(sequence.letters), 3)
    }


def _held_out_records(folder: Path) -> Iterator[str]:
    genera = [f"species={genus}_" for genus in species.TEST_GENERA + species.VALIDATION_GENERA]
    for header, _ in read_genome(folder / "genome.fa.gz"):
        if header.startswith(species.MOUSE_RECORDS) or any(genus in header for genus in genera):
            yield header.split()[0]


def _intergenic(strands: list[LabelledStrand]) -> Bytes:
    return np.concatenate([strand.bases[strand.regions == alphabet.INTERGENIC] for strand in strands])


def _spaced(
    loci: list[AnnotatedSequence], held_out: set[bytes], background: Bytes, random: np.random.Generator
) -> list[LabelledStrand]:
    """Both strands of each locus in a random order, with non-coding DNA between them."""
    strands = [
        strand
        for locus in loci
        if all(held_out.isdisjoint(_words(gene.cds(locus.letters), 12)) for gene in locus.genes)
        for strand in both_strands(locus)
    ]
    spaced = []
    for index in random.permutation(len(strands)):
        start = random.integers(len(background))
        spacer = background[start : start + random.integers(*_SPACERS)]
        spaced += [strands[index], LabelledStrand.noncoding(spacer)]
    return spaced


def _introns(strand: LabelledStrand) -> Iterator[bytes]:
    letters = np.frombuffer(f"{dna.BASES}N".encode(), np.uint8)
    for start, end in zip(*true_runs(strand.regions == alphabet.INTRON), strict=True):
        is_whole = (
            end < len(strand)
            and strand.sites[start] in alphabet.SITE_OUTPUTS[alphabet.DONOR]
            and strand.sites[end] in alphabet.SITE_OUTPUTS[alphabet.ACCEPTOR]
        )
        if is_whole:
            intron = letters[strand.bases[start:end]].tobytes()
            yield intron[:_INTRON_END] + intron[_INTRON_END:][-_INTRON_END:]


def _gc_share(letters: bytes) -> float:
    return (letters.count(b"G") + letters.count(b"C")) / len(letters)


def _rebuilt_genes(data: Path, introns: list[bytes], random: np.random.Generator) -> list[AnnotatedSequence]:
    """Human mRNAs, with other genes' introns of a like GC content where their own were."""
    exons_by_mrna = defaultdict(list)
    for header, letters in read_genome(data / species.HUMAN_EXONS):
        exons_by_mrna[header.split("_cds")[0]].append(letters.tobytes())
    mrnas = {
        header.split()[0]: letters.tobytes() for header, letters in read_genome(data / species.HUMAN_MRNAS)
    }
    introns = sorted(introns, key=_gc_share)
    names = sorted(exons_by_mrna, key=lambda name: _gc_share(b"".join(exons_by_mrna[name])))
    loci = []
    for rank, name in enumerate(names):
        exons = exons_by_mrna[name]
        leader, cds, trailer = mrnas[name].partition(b"".join(exons))
        protein = STANDARD.translate(cds)
        if not protein.startswith("M") or protein.find(STOP) != len(protein) - 1:
            continue
        # Ranks that fall outside 0 to 1 are reflected back.
        ranks = 1 - abs(1 - abs(random.normal(rank / len(names), _GC_RANK_SPREAD, len(exons))))
        pieces = [leader]
        for exon, intron_rank in zip(exons, ranks, strict=True):
            pieces += [exon, introns[int(intron_rank * (len(introns) - 1))]]
        pieces[-1] = trailer
        ends = list(accumulate(map(len, pieces)))
        gene = AnnotatedGene(tuple(zip(ends[:-1:2], ends[1::2], strict=True)), "+", STANDARD)
        loci.append(AnnotatedSequence(name, np.frombuffer(b"".join(pieces), np.uint8), genes=[gene]))
    return loci


def _proteins(data: Path) -> Bytes:
    with xopen(data / species.PROTEINS) as file:
        records = SimpleFastaParser(file)  # type: ignore[no-untyped-call]
        text = "".join(own for header, own in records if species.UNNAMED_PLANTS not in header)
    places = np.full(256, alphabet.AMINO_ACID_COUNT, np.uint8)
    places[list(alphabet.AMINO_ACIDS.encode())] = np.arange(alphabet.AMINO_ACID_COUNT)
    amino_acids = places[np.frombuffer(text.encode(), np.uint8)]
    return amino_acids[amino_acids < alphabet.AMINO_ACIDS.index(STOP)]
