"""Measure the unspliced gene finder beside Pyrodigal, on genomes that its model was trained without.

It rewrites the tables of docs/genes-prokaryotes.md. `--speed` measures time and memory instead.
"""

import sys
from collections import defaultdict
from dataclasses import replace

import numpy as np

from cdsift.core import dna
from cdsift.core.genetic_code import GeneticCode
from cdsift.evaluation.genes import GeneAccuracy, compare_genes
from cdsift.formats.records import Records
from cdsift.genes.finder import GeneFinder
from cdsift.genes.settings import GeneFinderSettings
from cdsift.genes.training.examples import excerpt
from cdsift.genes.training.genomes import sequences_of
from tests.benchmarks import gene_peers
from tests.benchmarks.common import hardware, markdown_table, publish, thread_gain, timed, work_folder
from tests.benchmarks.gene_data import SMALL_SETS, all_genomes, fold_of, read_contigs
from tests.benchmarks.gene_model import model_without
from tests.shared_data import DATA

PAGE = "genes-prokaryotes.md"
TEST_FOLDS = ("test1", "test2")


def scan(contigs, model):
    """With the defaults of coding-scan: no code, organism or topology is given."""
    records = Records([f"c{number}" for number in range(len(contigs))], sequences_of(contigs))
    return [
        one
        for block in GeneFinder(GeneFinderSettings(), model=model).scan(records)
        for one in block.sequences
    ]


def ours(contigs, model):
    return [one.genes for one in scan(contigs, model)]


def accuracy(calls, contigs):
    pairs = zip(calls, contigs, strict=True)
    return sum(
        (compare_genes(own, one.genes, one.letters, one.doubtful) for own, one in pairs), GeneAccuracy()
    )


def f1s(found):
    return found.stop.f1, found.gene.f1


def cells(values):
    return [f"{value:.3f}" for value in values]


def part_of(genome):
    return genome.name.partition("/")[0]


def is_cell(genome):
    return genome.organism == "prokaryote" and part_of(genome) not in SMALL_SETS


def genome_tables(tests):
    rows, verified, confidences = {}, [], []
    for genome, model in (test for test in tests if is_cell(test[0])):
        name = genome.name.partition("/")[2]
        calls = ours(genome.contigs, model), gene_peers.self_trained(genome.contigs)
        rows[name] = genome.group, *(f1 for own in calls for f1 in f1s(accuracy(own, genome.contigs)))
        for genes, contig in zip(calls[0], genome.contigs, strict=True):
            for tenth in range(3, 10):
                own = [gene for gene in genes if min(int(10 * gene.confidence), 9) == tenth]
                stops = compare_genes(own, contig.genes, contig.letters, contig.doubtful).stop
                confidences.append(
                    (tenth, len(own), sum(gene.confidence for gene in own), stops.called, stops.correct)
                )
        if (path := DATA / "verified_starts" / f"{name}.gff3.gz").exists():
            names = list(read_contigs(DATA / genome.name))
            true = read_contigs(DATA / genome.name, annotation=path)
            known = {
                (names.index(key), gene.segments, gene.strand)
                for key, one in true.items()
                for gene in one.genes
            }
            found = [
                {(row, gene.segments, gene.strand) for row, genes in enumerate(own) for gene in genes}
                for own in calls
            ]
            verified.append((name, len(known), *(len(known & own) for own in found)))

    table = [(name, *cells(row[i] for i in (1, 3, 2, 4))) for name, row in sorted(rows.items())]
    by_group = defaultdict(list)
    for group, *values in rows.values():
        by_group[group].append(values)
    means = np.mean([np.mean(values, axis=0) for values in by_group.values()], axis=0)
    table.append((f"**Mean of {len(by_group)} groups of relatives**", *cells(means[[0, 2, 1, 3]])))
    publish(
        PAGE, "genomes", markdown_table(("Genome", "Stop F1", "Pyrodigal", "Gene F1", "Pyrodigal"), table)
    )

    verified.append(("**All**", *np.sum([row[1:] for row in verified], axis=0)))
    table = [(name, f"{count:,}", *cells((a / count, b / count))) for name, count, a, b in verified]
    publish(PAGE, "verified", markdown_table(("Genome", "Genes", "cdsift", "Pyrodigal"), table))

    table = []
    for low, high in ((3, 6), (6, 8), (8, 9), (9, 10)):
        _, count, confidence, judged, right = np.sum(
            [row for row in confidences if low <= row[0] < high], axis=0
        )
        table.append(
            (
                f"{max(low, 4) / 10} to {high / 10}",
                f"{count:,.0f}",
                *cells((confidence / count, right / judged)),
            )
        )
    publish(
        PAGE,
        "confidence",
        markdown_table(("Confidence", "Genes", "Mean", "Share with an annotated stop"), table),
    )


def mixture_and_small_table(tests):
    totals = defaultdict(lambda: [GeneAccuracy()] * 3)

    def add(name, contigs, model):
        calls = ours(contigs, model), gene_peers.meta(contigs), gene_peers.giant_virus(contigs)
        totals[name] = [
            total + accuracy(own, contigs) for total, own in zip(totals[name], calls, strict=True)
        ]

    random = np.random.default_rng(1)
    for model in dict.fromkeys(model for _, model in tests):
        sources = [
            excerpt(genome, 500_000, random) for genome, own in tests if own is model and is_cell(genome)
        ]
        contigs = [part for source in sources for part in source.shredded(500, 8000, random)]
        add("Mixed contigs of 0.5 to 8 kb", [contigs[row] for row in random.permutation(len(contigs))], model)
    for genome, model in tests:
        if part_of(genome) in SMALL_SETS[:4]:
            add(part_of(genome).replace("_", " ").capitalize(), genome.contigs, model)
    table = [
        (name, f"{own[0].stop.annotated:,}", *(" / ".join(cells(f1s(one))) for one in own))
        for name, own in totals.items()
    ]
    publish(
        PAGE, "mixed", markdown_table(("Set", "Genes", "cdsift", "Pyrodigal, meta", "pyrodigal-gv"), table)
    )


def code_table(tests):
    random = np.random.default_rng(2)
    standard = [(genome, model) for genome, model in tests if genome.contigs[0].code.number == 11]
    sets = {
        "Genomes": [
            (max(one.contigs, key=lambda c: len(c.letters)), model) for one, model in standard if is_cell(one)
        ],
        "40 kb of a phage": [
            (excerpt(one, 40_000, random), model)
            for one, model in standard
            if part_of(one) == "phages" and one.bases > 35_000
        ],
    }
    table = []
    for name, members in sets.items():
        before = [accuracy(ours([contig], model), [contig]).stop.f1 for contig, model in members]
        for number in (4, 15, 6):
            named, losses = 0, []
            for (contig, model), f1 in zip(members, before, strict=True):
                recoded = contig.recoded(GeneticCode.numbered(number), 0.6, random)
                (found,) = scan([recoded], model)
                named += found.kind.code_number == number
                losses.append(f1 - accuracy([found.genes], [recoded]).stop.f1)
            table.append((name, number, f"{named} of {len(members)}", *cells((np.mean(losses), max(losses)))))
    publish(
        PAGE, "codes", markdown_table(("Recoded", "Code", "Named", "Mean loss of stop F1", "Worst"), table)
    )


def survey_table(tests):
    """Real sequences: the survey alone for eukaryotes, whose genes are another finder's."""
    counts = defaultdict(lambda: np.zeros(3, int))
    random = np.random.default_rng(0)
    for genome, model in tests:
        if genome.organism == "mitochondrion":
            continue
        finder = GeneFinder(GeneFinderSettings(), model=model)
        name = part_of(genome).replace("_", " ") if part_of(genome) in SMALL_SETS else f"{genome.organism}s"
        assemblies = {name: genome.contigs}
        if part_of(genome) not in SMALL_SETS:
            drafts = [part for contig in genome.contigs for part in contig.shredded(2000, 40_000, random)]
            assemblies[f"{name}, cut into contigs of 2 to 40 kb"] = drafts
        for title, contigs in assemblies.items():
            found, numbers = finder._survey(sequences_of(contigs), np.zeros(len(contigs), bool))
            true = np.array([contig.code.number for contig in contigs])
            is_right_code = (numbers == true) | (np.isin(numbers, (1, 11)) & np.isin(true, (1, 11)))
            counts[title] += len(true), (~found.is_organism(genome.organism)).sum(), (~is_right_code).sum()
    table = [
        (name.replace("mitochondria", "mitochondria of the standard code").capitalize(), *own)
        for name, own in counts.items()
    ]
    publish(
        PAGE, "survey", markdown_table(("Real sequences", "Count", "Wrong organism", "Wrong code"), table)
    )


def mitochondria_table(tests):
    def covered(genes, length):
        bases = np.zeros((2, length), bool)
        for gene in genes:
            for start, end in gene.segments:
                bases[int(gene.strand == "+"), np.arange(start, end) % length] = True
        return bases

    totals = defaultdict(lambda: np.zeros(7))
    for genome, model in (test for test in tests if test[0].organism == "mitochondrion"):
        (contig,) = genome.contigs
        (found,) = scan([contig], model)
        true, called = (covered(genes, len(contig.letters)) for genes in (contig.genes, found.genes))
        stops = accuracy([found.genes], [contig]).stop
        is_named = found.kind.code_number == contig.code.number
        for name in (f"{genome.group}, code {contig.code.number}", "~"):
            totals[name] += (
                1,
                is_named,
                true.sum(),
                (true & called).sum(),
                called.sum(),
                stops.annotated,
                stops.found,
            )
    table = [
        (
            name.replace("~", "**All**"),
            f"{named:.0f} of {count:.0f}",
            *cells((both / true, both / called, found / stops)),
        )
        for name, (count, named, true, both, called, stops, found) in sorted(totals.items())
    ]
    header = ("Mitochondria", "Code named", "Coding bases found", "Called bases that code", "Stops found")
    publish(PAGE, "mitochondria", markdown_table(header, table))


def mirrored_share(tests):
    same = total = 0
    for genome, model in [test for test in tests if is_cell(test[0])][::4]:
        turned = [
            replace(one, letters=np.frombuffer(dna.reverse_complement(one.letters.tobytes()), np.uint8))
            for one in genome.contigs
        ]
        for contig, forward, reverse in zip(
            genome.contigs, ours(genome.contigs, model), ours(turned, model), strict=True
        ):
            size = len(contig.letters)
            same += len(
                {(one.start, one.end) for one in forward}
                & {(size - one.end, size - one.start) for one in reverse}
            )
            total += max(len(forward), len(reverse))
    publish(PAGE, "mirror", f"On the reverse complement, {same:,} of {total:,} genes are the same, mirrored.")


def write_fasta(path, contigs):
    with path.open("wb") as file:
        file.writelines(b">c%d\n%s\n" % (number, one.letters.tobytes()) for number, one in enumerate(contigs))
    return sum(len(one.letters) for one in contigs)


def speed_table():
    folder, random = work_folder("genes"), np.random.default_rng(0)
    genomes = {
        genome.name: genome for genome in all_genomes() if is_cell(genome) and genome.bases > 1_500_000
    }
    sources = [excerpt(genome, 1_200_000, random) for genome in genomes.values()]
    contigs = [part for source in sources for part in source.shredded(500, 8000, random)]
    contigs = [contigs[row] for row in random.permutation(len(contigs))]
    contigs = contigs[: np.searchsorted(np.cumsum([len(one.letters) for one in contigs]), 50e6)]
    bases = write_fasta(folder / "mixed.fa", contigs)
    part = write_fasta(folder / "part.fa", contigs[: len(contigs) // 5])
    write_fasta(folder / "genome.fa", genomes["genomes/s_enterica"].contigs)
    short = [part for source in sources for part in source.shredded(200, 400, random)]
    write_fasta(folder / "million.fa", (short * (1 + 1_000_000 // len(short)))[:1_000_000])

    def our_time(name, repeats=3):
        command = ("coding-scan", name, "-o", "out.gff3", "--proteins", "out.faa")
        return timed(*command, repeats=repeats, cwd=folder)

    def peer_time(name, mode):
        return timed(
            "pyrodigal", "-i", name, "-p", mode, "-o", "out.gff3", "-a", "out.faa", repeats=3, cwd=folder
        ).seconds

    mixed = our_time("mixed.fa")
    jobs = [
        (
            "*S. enterica*, 4.7 Mb",
            our_time("genome.fa"),
            "Pyrodigal, self-trained",
            peer_time("genome.fa", "single"),
        ),
        (
            f"{bases / 1e6:.0f} Mb of mixed contigs",
            mixed,
            "Pyrodigal, meta",
            peer_time("part.fa", "meta") * bases / part,
        ),
        ("A million contigs of 200 to 400 bp", our_time("million.fa", repeats=1), "", None),
    ]
    table = [
        (
            job,
            f"{own.seconds:.2f} s",
            f"{own.megabytes:.0f} MB",
            peer,
            *((f"{theirs:.2f} s", f"{theirs / own.seconds:.2f}") if theirs else ("", "")),
        )
        for job, own, peer, theirs in jobs
    ]
    header = ("Job", "cdsift", "Memory", "Peer", "Peer's time", "Peer's time / ours")
    publish(PAGE, "speed", f"{markdown_table(header, table)}\n\n{hardware()}")


def threads_line():
    """It needs the input that `speed_table` writes."""
    folder = work_folder("genes")
    text = (folder / "mixed.fa").read_text()
    (folder / "fourfold.fa").write_text("".join(text.replace(">", f">{copy}_") for copy in range(4)))
    small, large = (
        thread_gain("coding-scan", name, "-o", "out.gff3", "--proteins", "out.faa", pairs=pairs, cwd=folder)
        for name, pairs in (("mixed.fa", 7), ("fourfold.fa", 3))
    )
    publish(
        PAGE,
        "threads",
        f"On the mixed contigs, two threads are {small}.\nOn four copies of them, they are {large}.",
    )


def main():
    if "--speed" in sys.argv:
        speed_table()
        threads_line()
        return
    models = {fold: model_without(fold) for fold in TEST_FOLDS}
    tests = [(genome, models[fold_of(genome)]) for genome in all_genomes() if fold_of(genome) in TEST_FOLDS]
    for table in (
        genome_tables,
        mixture_and_small_table,
        code_table,
        survey_table,
        mitochondria_table,
        mirrored_share,
    ):
        table(tests)


if __name__ == "__main__":
    main()
