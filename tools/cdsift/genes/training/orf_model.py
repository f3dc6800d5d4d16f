"""Train the model that chooses the CDS of coding-score's long records (see calling/orfs)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from cdsift.calling.orfs.candidates import Orfs, Strands
from cdsift.calling.orfs.model import OrfModel
from cdsift.calling.orfs.start_kernels import BROKEN, CONTEXT_BEFORE, CONTEXT_PLACES, FIRST_CODONS, OPEN
from cdsift.core import dna
from cdsift.core.arrays import Floats, Ints, Mask, expand
from cdsift.core.genetic_code import BACTERIAL, STANDARD, UNKNOWN_CODON, GeneticCode
from cdsift.genes.training.genomes import Contig, Genome, sequences_of
from cdsift.genes.training.networks import IGNORED, FrameExamples, fit_frames

Counts = dict[str, Floats]

_COUNTED_BASES = 600_000
"""At most, of a prokaryote."""
_FALSE_START_REACH = 150
_LOWEST_ODDS = -4.0

_EXAMPLES_OF_A_GROUP = 2500
_MOST_EXAMPLES_OF_A_GROUP = 24_000
_EXAMPLES_OF_AN_MRNA = 5
"""Of an annotated one. Where its ends are made up there is one."""
_GENES_OF_A_PROKARYOTE = 350
_CONTIG_BASES_OF_A_PROKARYOTE = 200_000

_UNSTATED_SHARE = 0.3

_VARIANTS = {
    "whole": 0.60,
    "cut 5'": 0.11,
    "cut 3'": 0.08,
    "cut both": 0.08,
    "bare": 0.03,
    "broken": 0.01,
    "joined": 0.02,
    "untranslated": 0.07,
}
"""The share of each in training, which is the prior of a start codon against an open end."""
_POLY_A_SHARE = 0.1


def _gene_places(contigs: Sequence[Contig], strands: Strands) -> tuple[Ints, Ints, Ints, Mask]:
    """Each gene's strand, the places of its start and end, and whether it has a start codon."""
    columns = [
        (2 * row + (gene.strand == "-"), gene.start, gene.end, gene.has_start)
        for row, contig in enumerate(contigs)
        for gene in contig.genes
        if gene.end <= len(contig.letters)
    ]
    own, lefts, rights, has_start = np.array(columns, np.int64).reshape(-1, 4).T
    origins = strands.edges[own & ~1]
    return own, *strands.forward_spans(own, origins + lefts, origins + rights), has_start > 0


def _tally(shape: tuple[int, ...], *indices: Ints) -> Floats:
    """Counts, without those of unknown codons. The last index is a codon, and any other may be."""
    is_known = np.all([index < size for index, size in zip(indices, shape, strict=True)], axis=0)
    flat = np.ravel_multi_index([index[is_known] for index in indices], shape)
    return np.bincount(flat, minlength=np.prod(shape)).reshape(shape).astype(float)


def _count(genome: Genome, model: OrfModel) -> Counts:
    is_prokaryote = genome.organism != "eukaryote"
    contigs = genome.contigs
    if is_prokaryote:
        contigs = [max(contigs, key=lambda contig: len(contig.letters)).cut(0, _COUNTED_BASES)]
    code = contigs[0].code
    strands = Strands.of(sequences_of(contigs))
    codons = np.append(code.standard_synonyms, UNKNOWN_CODON)[strands.codons]
    own, starts, ends, has_start = _gene_places(contigs, strands)
    genes, ranks = expand((ends - starts) // 3 - 2)
    places = starts[genes] + 3 * ranks + 3
    gc = (
        np.isin(codons[places] >> 4, (1, 2)) * 1.0
        + np.isin(codons[places] >> 2 & 3, (1, 2))
        + np.isin(codons[places] & 3, (1, 2))
    )
    bins = model.gc_bin_of_percent[(100 * np.bincount(genes, gc) / np.bincount(genes) / 3).astype(int)]
    pairs = (model.settings.gc_bins, UNKNOWN_CODON, UNKNOWN_CODON)
    counts = {"coding": _tally(pairs, bins[genes], codons[places - 3], codons[places])}

    is_other = np.ones(len(codons), bool)
    is_other[places] = False
    others = np.flatnonzero(is_other)[3::2]
    other_bins = model.gc_bin_of_percent[strands.gc_percents].repeat(np.diff(strands.edges[::2]))[others]
    counts["other"] = _tally(pairs, other_bins, codons[others - 3], codons[others])

    leaders, offsets = expand(np.maximum(starts - strands.edges[own] - 5, 0) * (not is_prokaryote))
    upstream = strands.edges[own][leaders] + offsets
    counts["leader"] = _tally(pairs, bins[leaders], codons[upstream], codons[upstream + 3])

    is_trusted = has_start & contigs[0].has_true_starts
    counts["first_codons"] = np.zeros((2, 2, UNKNOWN_CODON))
    by_nearness = (ranks >= FIRST_CODONS).astype(int), codons[places]
    counts["first_codons"][int(is_prokaryote)] = _tally((2, UNKNOWN_CODON), *by_nearness)

    near = (starts[is_trusted, None] + np.arange(-_FALSE_START_REACH, _FALSE_START_REACH)).ravel()
    near_strands = own[is_trusted].repeat(2 * _FALSE_START_REACH)
    is_start = code.is_start[strands.codons.take(near, mode="clip")]
    is_start &= (strands.edges[near_strands] <= near) & (
        near < strands.edges[near_strands + 1] - CONTEXT_PLACES
    )
    around, offsets = expand(np.full(is_start.sum(), CONTEXT_PLACES))
    context = near[is_start][around] - CONTEXT_BEFORE + offsets
    triplets = np.where(
        context >= strands.edges[near_strands[is_start]][around], strands.codons[context], UNKNOWN_CODON
    )
    is_false = (~np.isin(near[is_start], starts)).astype(int)
    counts["contexts"] = np.zeros((2, 2, CONTEXT_PLACES, UNKNOWN_CODON))
    counts["contexts"][int(is_prokaryote)] = _tally(
        (2, CONTEXT_PLACES, UNKNOWN_CODON), is_false[around], offsets, triplets
    )
    return counts


def _shares(counts: Floats, expected: Floats | float, imagined: float) -> Floats:
    """Along the last axis, held near those `expected` by some imagined counts."""
    return np.asarray((counts + imagined * expected) / (counts.sum(axis=-1, keepdims=True) + imagined))


def _pair_shares(counts: Floats, imagined: float) -> Floats:
    """Of each codon after each other. Where counts are few, only the last base of the earlier one matters."""
    alone = _shares(counts.sum(axis=1, keepdims=True), 1 / UNKNOWN_CODON, UNKNOWN_CODON)
    after_a_base = _shares(counts.reshape(len(counts), 16, 4, -1).sum(axis=1), alone, imagined)
    return _shares(counts, np.tile(after_a_base, (1, 16, 1)), imagined)


def _tables(counts: Counts) -> dict[str, Floats]:
    coding = _pair_shares(counts["coding"], 500)
    # 5' UTRs are few, so each GC bin borrows from those beside it.
    leaders = np.pad(counts["leader"], ((1, 1), (0, 0), (0, 0)))
    leaders = leaders[1:-1] + 0.15 * (leaders[:-2] + leaders[2:]) + 0.002 * counts["other"]
    tables = {
        "coding": np.log(coding / _pair_shares(counts["other"], 500)),
        "leader": np.log(coding / _pair_shares(leaders, 2000)),
    }
    for name in ("first_codons", "contexts"):
        usual = _shares(counts[name][:, 1], 1 / UNKNOWN_CODON, UNKNOWN_CODON)
        tables[name] = np.log(_shares(counts[name][:, 0], usual, 500) / usual)
    # Rounded as the file holds them.
    return {
        name: np.maximum(table, _LOWEST_ODDS).astype(np.float16).astype(np.float32)
        for name, table in tables.items()
    }


def _joined(first: Contig, second: Contig) -> Contig:
    size = len(first.letters)
    moved = [replace(gene, segments=((gene.start + size, gene.end + size),)) for gene in second.genes]
    return replace(first, letters=np.concatenate((first.letters, second.letters)), genes=first.genes + moved)


def _reversed(contig: Contig) -> Contig:
    size = len(contig.letters)
    genes = [
        replace(gene, strand="-", segments=((size - gene.end, size - gene.start),)) for gene in contig.genes
    ]
    letters = np.frombuffer(dna.reverse_complement(contig.letters.tobytes()), np.uint8)
    return replace(contig, letters=letters, genes=genes)


def _variant(name: str, mrna: Contig, other: Contig, random: np.random.Generator) -> Contig:
    """An mRNA as an assembler, or a cut at a run of N, may leave it. `other` is of the same species."""
    gene = mrna.genes[0]
    size = len(mrna.letters)
    left, right = np.sort(random.integers(gene.start + 1, gene.end - 3, 2)).tolist()
    if name == "cut 5'":
        return mrna.cut(left, size)
    if name == "cut 3'":
        return mrna.cut(0, right)
    if name == "cut both":
        return mrna.cut(left, min(right, left + int(60 * 40 ** random.random())))
    if name == "bare":
        return mrna.cut(gene.start, gene.end)
    if name == "broken":
        return _joined(other.cut(other.genes[0].end, len(other.letters)), mrna.cut(left, size))
    if name == "joined":
        return _joined(mrna, other if random.random() < 0.5 else _reversed(other))
    if name == "untranslated":
        return mrna.cut(gene.end, size) if random.random() < 0.7 else mrna.cut(0, gene.start)
    return mrna


def _transcripts(mrnas: Sequence[Contig], count: int, random: np.random.Generator) -> Iterator[Contig]:
    names = random.choice(list(_VARIANTS), count, p=list(_VARIANTS.values()))
    for name, row in zip(names, np.resize(random.permutation(len(mrnas)), count).tolist(), strict=True):
        contig = _variant(name, mrnas[row], mrnas[int(random.integers(len(mrnas)))], random)
        if name in ("whole", "cut 5'") and random.random() < _POLY_A_SHARE:
            tail = np.full(random.integers(10, 80), ord("A"), np.uint8)
            contig = replace(contig, letters=np.concatenate((contig.letters, tail)))
        yield contig


def _prokaryotic_records(genome: Genome, random: np.random.Generator) -> Iterator[Contig]:
    """Genes with flanks of any length, and contigs. Some have the standard code, as when the user states none."""
    contig = max(genome.contigs, key=lambda contig: len(contig.letters))
    size = len(contig.letters)
    records = []
    for row in random.permutation(len(contig.genes))[
        : min(_GENES_OF_A_PROKARYOTE, 4 + len(contig.genes) // 8)
    ]:
        flanks = (10 * 30 ** random.random(2)).astype(int) * (random.random() < 0.92)
        gene = contig.genes[row]
        records.append(contig.cut(max(gene.start - flanks[0], 0), min(gene.end + flanks[1], size)))
    bases = min(_CONTIG_BASES_OF_A_PROKARYOTE, size // 6)
    start = int(random.integers(size - bases))
    records += contig.cut(start, start + bases).shredded(100, 30_000, random)
    for record in records:
        is_unstated = record.code == BACTERIAL and random.random() < _UNSTATED_SHARE
        yield replace(record, code=STANDARD) if is_unstated else record


def _examples(contigs: Sequence[Contig], code: GeneticCode, model: OrfModel) -> FrameExamples:
    orfs = Orfs(sequences_of(contigs), True, code, model)
    batches = [(one.counts, one.places, one.kinds, one.inputs.astype(np.float16)) for one in orfs.starts()]
    counts, places, kinds, inputs = map(np.concatenate, zip(*batches, strict=True))
    own, starts, ends, has_start = _gene_places(contigs, orfs.dna)
    gene_at = dict(zip(ends.tolist(), range(len(ends)), strict=True))
    genes = np.array([gene_at.get(end, -1) for end in orfs.ends.tolist()], np.int64)
    is_gene = genes >= 0

    owners, ranks = expand(counts)
    rows = np.flatnonzero(is_gene[owners])
    truths = genes[owners[rows]]
    is_there = places[rows] == starts[truths]
    is_true = np.where(
        has_start[truths],
        is_there & (kinds[rows] < OPEN),
        (kinds[rows] == BROKEN) | is_there & (kinds[rows] == OPEN),
    )
    is_true &= np.array([contig.has_true_starts for contig in contigs])[own[truths] >> 1]
    true_starts = np.full(len(orfs), IGNORED)
    true_starts[owners[rows[is_true]]] = ranks[rows[is_true]]

    is_doubtful = np.zeros(len(orfs.dna.codons) + 1, bool)
    for origin, contig in zip(orfs.dna.edges[:-1:2].tolist(), contigs, strict=True):
        for start, end in contig.doubtful:
            is_doubtful[origin + start : origin + end] = True
    middles = orfs.dna.forward_places(orfs.strands, (orfs.firsts + orfs.ends) // 2)
    is_kept = is_gene | ~is_doubtful[middles]
    return FrameExamples(
        inputs[is_kept[owners]], counts[is_kept], is_gene[is_kept].astype(int), true_starts[is_kept]
    )


def train_orf_model(
    mrnas: Sequence[Genome], flanked: Sequence[Genome], unspliced: Sequence[Genome], seed: int = 1
) -> OrfModel:
    """Return the model that these teach.

    Args:
        mrnas: Sets of annotated mRNAs, each a contig with one gene on its forward strand.
        flanked: The same, but with the DNA beside the CDS in place of UTRs.
        unspliced: Genomes of prokaryotes, viruses and organelles.
        seed: For all random choices.
    """
    random = np.random.default_rng(seed)
    model = OrfModel()
    counts: dict[str, list[Counts]] = defaultdict(list)
    records: dict[str, list[Contig]] = defaultdict(list)
    annotated: dict[str, list[Contig]] = defaultdict(list)
    for genome in mrnas:
        annotated[genome.group] += genome.contigs
    for group, own in annotated.items():
        records[group] += _transcripts(
            own, min(_EXAMPLES_OF_AN_MRNA * len(own), _MOST_EXAMPLES_OF_A_GROUP), random
        )
    for genome in flanked:
        records[genome.group] += _transcripts(
            genome.contigs, min(len(genome.contigs), _EXAMPLES_OF_A_GROUP), random
        )
    for genome in (*mrnas, *flanked):
        counts[genome.group].append(_count(genome, model))
    for genome in unspliced:
        is_large = genome.bases >= _COUNTED_BASES
        if is_large:
            counts[genome.group].append(_count(genome, model))
        records[genome.group if is_large else ""] += _prokaryotic_records(genome, random)

    every_count = [one for own in counts.values() for one in own]
    total = {name: np.sum([one[name] for one in every_count], axis=0) for name in every_count[0]}
    examples = []
    for group, own in records.items():
        # The network sees each group through tables that were counted without it, as it will see a new species.
        rest = {name: table - sum(one[name] for one in counts[group]) for name, table in total.items()}
        stranger = replace(model, tables=_tables(rest))
        for code in dict.fromkeys(contig.code for contig in own):
            examples.append(_examples([contig for contig in own if contig.code == code], code, stranger))
    network, _ = fit_frames(FrameExamples.joined(examples), hidden=(64, 32), epochs=8, seed=seed)
    layers = tuple(np.vstack(layer) for layer in zip(network.weights, network.biases, strict=True))
    return replace(model, tables=_tables(total), layers=layers)
