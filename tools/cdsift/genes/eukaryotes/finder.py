"""Find genes with introns."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from cdsift.core.arrays import Mask
from cdsift.core.dna import Sequences
from cdsift.core.gene import Gene
from cdsift.core.genetic_code import GeneticCode
from cdsift.genes.eukaryotes import alphabet
from cdsift.genes.eukaryotes.decoder import Decoder
from cdsift.genes.eukaryotes.genome_fit import GenomeFit
from cdsift.genes.eukaryotes.model import EukaryoteModel, Settings, bundled_model
from cdsift.genes.eukaryotes.site_kernels import KIND, PHASE
from cdsift.genes.eukaryotes.sites import Sites, read_sites


def find_spliced_genes(
    sequences: Sequences,
    is_lower: Mask | None,
    code: GeneticCode,
    fit: GenomeFit,
    threads: int = 1,
    model: EukaryoteModel | None = None,
) -> list[list[Gene]]:
    """Return the genes of each sequence, by position.

    `is_lower` says which of `sequences.letters` are soft-masked; a sequence that is all in lower case counts as
    unmasked. `fit` comes from `fit_to_sites` or `GenomeFit.unfitted`. A sequence's genes depend neither on the
    other sequences nor on `threads`, and its reverse complement has their mirror image.
    """
    model = model or bundled_model()
    strands = read_sites(sequences, is_lower, code, model, threads, "Finding genes")
    return genes_from_sites(strands, code, fit, model.settings)


def genes_from_sites(
    strands: Iterable[Sites], code: GeneticCode, fit: GenomeFit, settings: Settings | None = None
) -> list[list[Gene]]:
    """Like `find_spliced_genes`, for strands that the network has read."""
    settings = settings or bundled_model().settings
    decoder = Decoder(code, fit, settings)
    genes: list[list[Gene]] = []
    for number, sites in enumerate(strands):
        own = list(_strand_genes(sites, decoder, code))
        if number % 2 == 0:
            genes.append(own)
        else:
            reverse = [_mirrored(gene, len(sites.strand.triplets)) for gene in reversed(own)]
            genes[-1] = _without_shadows(genes[-1], reverse, settings.most_overlap)
        del sites  # or it would stay in memory while the next strand is read
    return genes


def _strand_genes(sites: Sites, decoder: Decoder, code: GeneticCode) -> Iterator[Gene]:
    decoder.add_fit(sites)
    calls = decoder.decode(sites)
    exons = list(zip(calls.starts.tolist(), calls.ends.tolist(), strict=True))
    for gene in np.flatnonzero(calls.is_kept):
        first = calls.first_exons[gene]
        last = calls.last_exons[gene]
        yield Gene(
            segments=tuple(exons[first : last + 1]),
            strand="+",
            genetic_code=code,
            phase=-int(sites.integers[calls.openers[first], PHASE]) % 3,
            has_start=bool(sites.integers[calls.openers[first], KIND] == alphabet.START),
            has_stop=bool(sites.integers[calls.closers[last], KIND] == alphabet.END),
            score=float(calls.log_odds[gene]),
        )


def _mirrored(gene: Gene, size: int) -> Gene:
    return replace(
        gene, strand="-", segments=tuple((size - end, size - start) for start, end in gene.segments[::-1])
    )


def _shared_bases(one: Gene, other: Gene) -> int:
    return sum(
        max(min(end, other_end) - max(start, other_start), 0)
        for start, end in one.segments
        for other_start, other_end in other.segments
    )


def _without_shadows(forward: list[Gene], reverse: list[Gene], most_overlap: float) -> list[Gene]:
    """Both strands' genes by position, less those that are a better gene read backwards."""
    genes = sorted(forward + reverse, key=lambda gene: (gene.start, gene.end, gene.strand))
    shadows = set()
    for index, gene in enumerate(genes):
        for later in range(index + 1, len(genes)):
            if genes[later].start >= gene.end:
                break
            worse = index if gene.score < genes[later].score else later
            length = sum(end - start for start, end in genes[worse].segments)
            if gene.score != genes[later].score and _shared_bases(gene, genes[later]) > most_overlap * length:
                shadows.add(worse)
    return [gene for index, gene in enumerate(genes) if index not in shadows]
