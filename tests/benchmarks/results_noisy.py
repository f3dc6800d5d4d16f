"""Measure both tools on noisy long reads beside FragGeneScanRs, on genera left out of the frameshift model.

It rewrites the tables of docs/long-reads.md. Name some of them to make only those: scan, real, clean, mrnas, speed.
"""

import re
import resource
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from unittest.mock import patch

import numpy as np
from Bio.Align import PairwiseAligner, substitution_matrices

import cdsift
from cdsift.calling.frameshifts import records as record_errors
from cdsift.calling.frameshifts.weights import ErrorRates
from cdsift.core.dna import Sequences
from cdsift.core.gene import translate_genes
from cdsift.core.genetic_code import STANDARD
from cdsift.formats.genes import proteins_of
from cdsift.formats.records import Records
from cdsift.formats.sequences import read_genome, read_records
from cdsift.genes.finder import GeneFinder
from cdsift.genes.model import bundled_gene_model
from cdsift.genes.noisy.judging import NoiseJudge
from cdsift.genes.settings import GeneFinderSettings
from cdsift.genes.training.examples import excerpt, recoded_at_random
from cdsift.genes.training.genomes import sequences_of
from cdsift.genes.training.read_errors import with_errors
from tests.benchmarks.common import hardware, markdown_table, publish, timed, work_folder
from tests.benchmarks.frameshift_model import TEST_FOLDS, held_out_model
from tests.benchmarks.gene_data import SMALL_SETS, all_genomes, fold_of, read_contigs
from tests.builders import fasta
from tests.shared_data import DATA

PAGE = "long-reads.md"
READ_BASES = 5000
READS_A_GENOME = 100
LONE_READS = 25
PEPTIDE = 8
CODING, NONCODING, UNJUDGED = 1, 0, -1
LOW, HIGH = ("complete", "454_5", "454_10"), ("454_10", "454_30")
CONDITIONS = {
    "None": (ErrorRates.even(0, 0), False, LOW[:2]),
    "0.1% indels": (ErrorRates.even(0.001, 0), False, LOW),
    "0.5% indels": (ErrorRates.even(0.005, 0), False, (*LOW[1:], "454_30")),
    "1% indels": (ErrorRates.even(0.01, 0), False, ("sanger_10", *HIGH)),
    "3% indels": (ErrorRates.even(0.03, 0), False, HIGH),
    "1% indels in runs, 1% substitutions": (ErrorRates(0.003, 0.007, 0.01), True, HIGH),
    "3% indels, 3% substitutions": (ErrorRates.even(0.03, 0.03), False, HIGH),
}
"""The errors, whether indels prefer runs of one base, and the models of FragGeneScanRs that might suit them best."""
REAL_READS = {
    "PacBio CLR, *E. coli*": ("pacbio_clr_e_coli", "genomes/e_coli_k12", "map-pb"),
    "Nanopore, *E. coli*": ("nanopore_e_coli", "genomes/e_coli_k12", "map-ont"),
    "Nanopore, phage lambda": ("nanopore_lambda", "small_genomes/phages", "map-ont"),
}
MRNAS = {"Human": "human_transcripts", "Rice": "transcripts/rice_transcripts"}
MRNAS |= {"*Dictyostelium*": "transcripts/dictyostelium_transcripts"}

model = cache(held_out_model)


@cache
def tested_genomes():
    return [genome for genome in all_genomes() if fold_of(genome) in TEST_FOLDS]


def part_of(genome):
    return genome.name.partition("/")[0]


def one_a_group():
    cells = [
        one for one in tested_genomes() if one.organism == "prokaryote" and part_of(one) not in SMALL_SETS
    ]
    return list({genome.group: genome for genome in reversed(cells)}.values())


def base_classes(contig):
    classes = np.full(len(contig.letters), NONCODING, np.int8)
    for start, end in contig.doubtful:
        classes[start:end] = UNJUDGED
    for gene in contig.genes:
        classes[gene.start : gene.end] = CODING
    return classes


def peptides(proteins):
    return [protein[at : at + PEPTIDE] for protein in proteins for at in range(len(protein) - PEPTIDE + 1)]


def true_peptides(contig):
    return set(peptides(translate_genes(contig.genes, [gene.cds(contig.letters) for gene in contig.genes])))


@dataclass
class Calls:
    """For each read: the spans that are called coding, and the proteins."""

    spans: list
    proteins: list
    sequences: list = None

    def __getitem__(self, rows):
        return Calls(self.spans[rows], self.proteins[rows], self.sequences and self.sequences[rows])

    def mcc(self, truth):
        counts = np.zeros((2, 2))
        for spans, classes in zip(self.spans, truth, strict=False):
            called = np.zeros(len(classes), np.int64)
            for start, end in spans:
                called[start:end] = 1
            counts += np.bincount((2 * classes + called)[classes != UNJUDGED], minlength=4).reshape(2, 2)
        return np.linalg.det(counts) / np.sqrt(max(counts.sum(axis=0).prod() * counts.sum(axis=1).prod(), 1))

    def right_peptides(self, known):
        return np.mean([word in known for word in peptides(one for own in self.proteins for one in own)])


def ours(texts, alone=False):
    finder = GeneFinder(GeneFinderSettings(), frameshift_model=model())
    found = [
        sequence
        for own in ([[text] for text in texts] if alone else [texts])
        for block in finder.scan(Records([f"r{row}" for row in range(len(own))], Sequences.of(own)))
        for sequence in block.sequences
    ]
    spans = [[segment for gene in one.genes for segment in gene.segments] for one in found]
    return Calls(spans, [proteins_of([one]) for one in found], found)


def fraggenescan(texts, name):
    folder = work_folder("noisy")
    command = ["FragGeneScanRs", "-t", name, "-w", "0", "-a", folder / "peer.faa"]
    subprocess.run(command, input=fasta(texts), text=True, check=True, stdout=subprocess.DEVNULL)
    calls = Calls([[] for _ in texts], [[] for _ in texts])
    for row, start, end, protein in re.findall(
        r">s(\d+)_(\d+)_(\d+)_.\n(\S*)", (folder / "peer.faa").read_text()
    ):
        calls.spans[int(row)].append((int(start) - 1, int(end)))
        calls.proteins[int(row)].append(protein)
    return calls


def simulated(contig, errors, in_runs, count=READS_A_GENOME):
    """Reads from either strand, and the class of each of their bases. An inserted base has its neighbour's."""
    random = np.random.default_rng(1)
    classes = base_classes(contig)
    texts, truth = [], []
    for start in random.integers(len(classes) - READ_BASES, size=count):
        read = with_errors(contig.letters[start : start + READ_BASES], errors, random, in_runs)
        own = Sequences.of([read.letters.tobytes()])
        is_reverse = random.random() < 0.5
        texts += (own.reverse_complement() if is_reverse else own).texts()
        truth.append(classes[start + read.origins][:: -1 if is_reverse else 1])
    return texts, truth


def percent(values, decimals=1):
    return f"{np.mean(values):.{decimals}%}"


def scan_table():
    genomes = one_a_group()
    contigs = [max(genome.contigs, key=lambda contig: len(contig.letters)) for genome in genomes]
    known = [true_peptides(contig) for contig in contigs]
    table = []

    def add(name, calls, peers, reads):
        mccs = np.array([own.mcc(truth) for own, (_, truth) in zip(calls, reads, strict=True)])
        best = [
            max(own, key=lambda one: one.mcc(truth)) for own, (_, truth) in zip(peers, reads, strict=True)
        ]
        theirs = np.array([own.mcc(truth) for own, (_, truth) in zip(best, reads, strict=True)])
        worst = (mccs - theirs).argmin()
        right = [
            percent([own.right_peptides(words) for own, words in zip(side, known, strict=True)], 0)
            for side in (calls, best)
        ]
        sequences = [
            (one, contig) for own, contig in zip(calls, contigs, strict=True) for one in own.sequences
        ]
        table.append(
            (
                name,
                f"{mccs.mean():.3f}",
                f"{theirs.mean():.3f}",
                f"{(mccs - theirs)[worst]:+.2f}, *{genomes[worst].group}*",
                " / ".join(right),
                percent([one.indel_rate for one, _ in sequences], 2),
                percent([one.kind != ("prokaryote", contig.code.number) for one, contig in sequences]),
            )
        )

    for name, (errors, in_runs, peer_models) in CONDITIONS.items():
        reads = [simulated(contig, errors, in_runs) for contig in contigs]
        peers = [[fraggenescan(texts, one) for one in peer_models] for texts, _ in reads]
        add(name, [ours(texts) for texts, _ in reads], peers, reads)
        if name in ("1% indels", "3% indels"):
            order = np.random.default_rng(1).permutation(len(reads) * READS_A_GENOME)
            pooled = [text for texts, _ in reads for text in texts]
            mixed = ours([pooled[row] for row in order])
            mixed = Calls(*([column[row] for row in order.argsort()] for column in vars(mixed).values()))
            firsts = range(0, len(pooled), READS_A_GENOME)
            add(
                f"{name}, all genomes mixed", [mixed[at : at + READS_A_GENOME] for at in firsts], peers, reads
            )
            lone = [ours(texts[:LONE_READS], alone=True) for texts, _ in reads]
            add(f"{name}, each read alone", lone, [[one[:LONE_READS] for one in own] for own in peers], reads)
    header = (
        "Errors",
        "MCC",
        "FragGeneScanRs",
        "Least lead",
        "Right peptides",
        "Indels inferred",
        "Wrong kind",
    )
    publish(PAGE, "scan", markdown_table(header, table))


def aligned_truth(path, names, texts, contigs, preset):
    """The class of each read's bases, from minimap2; and the share of aligned columns that are indels."""
    reference = work_folder("noisy") / "reference.fa"
    reference.write_text(fasta({name: one.letters.tobytes().decode() for name, one in contigs.items()}))
    command = ["minimap2", "-c", "-t1", "--secondary=no", "-x", preset, reference, path]
    classes = {name: base_classes(contig) for name, contig in contigs.items()}
    truth = {name: np.full(len(text), UNJUDGED, np.int8) for name, text in zip(names, texts, strict=True)}
    columns = defaultdict(int)
    for line in subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines():
        read, _, first, last, strand, target, _, at, *_, cigar = line.split("\t")
        origins, at = [], int(at)
        for size, kind in re.findall(r"(\d+)([MID])", cigar):
            size = int(size)
            origins += range(at, at + size) if kind == "M" else [at] * size * (kind == "I")
            at += size * (kind != "I")
            columns[kind] += size
        truth[read][int(first) : int(last)] = classes[target][origins][:: 1 if strand == "+" else -1]
    return list(truth.values()), 1 - columns["M"] / sum(columns.values())


def real_table():
    table = []
    for title, (name, folder, preset) in REAL_READS.items():
        path = DATA / "reads" / f"{name}.fq.gz"
        contigs = read_contigs(DATA / folder)
        contigs = {key: contigs[key] for key in (["NC_001416.1"] if "phages" in folder else contigs)}
        (records,) = read_records(path)
        texts = records.sequences.texts()
        truth, indels = aligned_truth(path, records.ids, texts, contigs, preset)
        calls = ours(texts)
        peer = max((fraggenescan(texts, one) for one in HIGH), key=lambda one: one.mcc(truth))
        known = set().union(*map(true_peptides, contigs.values()))
        table.append(
            (
                title,
                f"{indels:.1%}",
                percent([one.indel_rate for one in calls.sequences]),
                *(f"{one.mcc(truth):.3f}" for one in (calls, peer)),
                " / ".join(f"{one.right_peptides(known):.1%}" for one in (calls, peer)),
                percent([one.kind != ("prokaryote", 11) for one in calls.sequences]),
            )
        )
    header = ("Reads", "Indels", "Inferred", "MCC", "FragGeneScanRs", "Right peptides", "Wrong kind")
    publish(PAGE, "real", markdown_table(header, table))


def clean_table():
    judge = NoiseJudge(GeneFinderSettings(), bundled_gene_model(), model())
    random = np.random.default_rng(1)
    taken = defaultdict(list)

    def add(name, source, contigs):
        is_noisy = judge.classes(sequences_of(contigs)).any()
        taken[name].append(is_noisy)
        if is_noisy:
            print("taken for noisy:", name, source.name)

    def pieces(genome, shortest, longest, bases=300_000):
        return list(excerpt(genome, bases, random).shredded(shortest, longest, random))

    for genome in tested_genomes():
        if part_of(genome) in SMALL_SETS:
            add("Viruses, plasmids and organelles, each alone", genome, genome.contigs)
            continue
        kind = "Prokaryotes" if genome.organism == "prokaryote" else "Eukaryotes"
        add(f"{kind}, whole", genome, genome.contigs)
        add(f"{kind}, as contigs of 0.5 to 8 kb", genome, pieces(genome, 500, 8000))
        for _ in range(20):
            add(
                f"{kind}, lone contigs of 2 to 30 kb",
                genome,
                [excerpt(genome, int(2000 * 15 ** random.random()), random)],
            )
        if genome.contigs[0].code.number == 11:
            for number in (4, 15, 6):
                add(
                    "Prokaryotes, recoded",
                    genome,
                    [recoded_at_random(excerpt(genome, 200_000, random), number, random)],
                )
    table = [(name, f"{len(own):,}", sum(own)) for name, own in sorted(taken.items())]
    publish(PAGE, "clean", markdown_table(("Clean DNA", "Files", "Taken for noisy"), table))


def longest_protein(text):
    found = (
        one for first in range(3) for one in re.findall(r"M[^*]*(?=\*)", STANDARD.translate(text[first:]))
    )
    return max(found, key=len, default="")


def mrna_table():
    aligner = PairwiseAligner(substitution_matrix=substitution_matrices.load("BLOSUM62"))
    aligner.open_gap_score, aligner.extend_gap_score, aligner.end_gap_score = -11, -1, 0

    def identity(proteins, truths):
        """Of those that were written: identical residues, as a share of the longer protein."""
        pairs = [(one, true) for one, true in zip(proteins, truths, strict=True) if one]
        return percent(
            [aligner.align(*pair)[0].counts().identities / max(map(len, pair)) for pair in pairs], 0
        )

    def scored(texts, **changes):
        with patch.multiple(record_errors, bundled_frameshift_model=model, **changes):
            return cdsift.score(texts, proteins=True)

    table = []
    for title, folder in MRNAS.items():
        random = np.random.default_rng(1)
        mrnas = [letters for _, letters in read_genome(DATA / folder / "mrna.fa.gz") if len(letters) < 8000]
        mrnas = [mrnas[row] for row in random.permutation(len(mrnas))[:250]]
        truths = [longest_protein(letters.tobytes()) for letters in mrnas]
        mrnas, truths = zip(
            *(pair for pair in zip(mrnas, truths, strict=True) if len(pair[1]) >= 100), strict=True
        )
        is_called = scored([letters.tobytes() for letters in mrnas]).call == "coding"
        for indels in (0.002, 0.01, 0.03):
            texts = [
                with_errors(one, ErrorRates.even(indels, 0), random).letters.tobytes().decode()
                for one in mrnas
            ]
            calls = scored(texts)
            with patch.object(record_errors.Noise, "of_sample", lambda *_, **__: record_errors.Noise()):
                alone = scored(texts)
            peer = fraggenescan(texts, {0.002: "454_5", 0.01: "454_10", 0.03: "454_30"}[indels])
            others = ([max(own, key=len, default="") for own in peer.proteins], map(longest_protein, texts))
            identities = [identity(own, truths) for own in (calls.protein, alone.protein, *others)]
            table.append((title, f"{indels:.1%}", percent((calls.call == "coding")[is_called]), *identities))
    header = ("mRNAs", "Indels", "Calls kept", "Identity", "Each alone", "FragGeneScanRs", "Longest ORF")
    publish(PAGE, "mrnas", markdown_table(header, table))


def processor_time(*command):
    """Seconds and megabytes of a whole process."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = timed(*command, repeats=1).megabytes
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, megabytes


def speed_table():
    folder = work_folder("noisy")
    contigs = [max(genome.contigs, key=lambda contig: len(contig.letters)) for genome in one_a_group()]
    e_coli = next(iter(read_contigs(DATA / "genomes" / "e_coli_k12").values()))
    table = []
    for title, sources, indels in (
        ("*E. coli*", [e_coli], 0.01),
        ("Mixed", contigs, 0.01),
        ("*E. coli*", [e_coli], 0.002),
    ):
        texts = [
            text
            for one in sources
            for text in simulated(one, ErrorRates.even(indels, indels / 2), False, 10_000 // len(sources))[0]
        ]
        texts = [texts[row] for row in np.random.default_rng(1).permutation(len(texts))]
        (folder / "reads.fa").write_text(fasta(texts))
        (folder / "fifth.fa").write_text(fasta(texts[: len(texts) // 5]))
        outputs = (folder / "genes.gff3", folder / "proteins.faa")
        seconds, megabytes = processor_time(
            "coding-scan", folder / "reads.fa", "-o", outputs[0], "--proteins", outputs[1]
        )
        peer, _ = processor_time(
            "FragGeneScanRs",
            "-s",
            folder / "fifth.fa",
            "-t",
            "454_10",
            "-w",
            0,
            "-g",
            outputs[0],
            "-a",
            outputs[1],
        )
        table.append(
            (
                f"{title}, {indels:.1%} indels",
                f"{seconds:.1f} s",
                f"{megabytes:.0f} MB",
                f"{5 * peer:.1f} s",
                f"{5 * peer / seconds:.1f}",
            )
        )
    header = ("50 Mb of reads", "cdsift", "Memory", "FragGeneScanRs", "Its time / ours")
    publish(PAGE, "speed", f"{markdown_table(header, table)}\n\n{hardware()}")


if __name__ == "__main__":
    tables = {
        "scan": scan_table,
        "real": real_table,
        "clean": clean_table,
        "mrnas": mrna_table,
        "speed": speed_table,
    }
    for table_name in sys.argv[1:] or tables:
        tables[table_name]()
