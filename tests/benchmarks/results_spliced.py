"""Score the finder of eukaryotic genes on the test genera, beside its peers, into docs/genes-eukaryotes.md.

It needs Debian's `augustus`, `augustus-data` and `snap`, and PyPI's `geneml`. Their output is kept in the work folder,
and used again. With the argument `peers`, it only runs them. With `scale` or `threads`, it measures those instead.
"""

import json
import resource
import subprocess
import sys
from bisect import insort
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from cdsift.core.gene import Gene
from cdsift.evaluation.scans import GeneScan, judge_scans, read_gene_scan
from cdsift.formats.sequences import read_genome
from cdsift.genes.eukaryotes.training import species
from tests.benchmarks.common import hardware, markdown_table, publish, thread_gain, timed, work_folder
from tests.shared_data import DATA, genome_files

PAGE = "genes-eukaryotes.md"
HUMAN_PART = replace(species.HUMAN_TEST, name="Homo sapiens chr20, first 6 Mb", bases=6_000_000)
PEER_MODELS = {
    "Ustilago": ("fungus", "ustilago_maydis", None),
    "Oryza": ("plant", "rice", "O.sativa.hmm"),
    "Apis": ("insect", "honeybee1", "A.mellifera.hmm"),
    "Trypanosoma": ("protist", "leishmania_tarentolae", None),
    "Tetrahymena": ("ciliate", "tetrahymena", None),
    "Mus": ("mammal", "human", "mam46.hmm"),
    "Homo": ("mammal", "human", "mam46.hmm"),
}
"""Each genus's clade, and the nearest models of AUGUSTUS and of SNAP."""
SNAP_MODELS = Path("/usr/share/snap/HMM")
MIRRORED_BASES = 200_000


def run_once(output, *command):
    """Keep a command's output in a file, unless it is there, and return the processor seconds that it took."""
    timing = output.with_name(f"{output.name}.seconds")
    if not timing.exists():
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        with output.open("wb") as file:
            subprocess.run([str(word) for word in command], stdout=file, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        timing.write_text(str(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime))
    return float(timing.read_text())


@dataclass
class Outcome:
    figures: tuple[float, float, float]
    """MCC, exon F1 and gene F1."""
    seconds: float = 0.0


class Trial:
    """One part of a species, written as the FASTA file that every program reads."""

    def __init__(self, part):
        self.part = part
        self.clade, self.augustus_model, self.snap_model = PEER_MODELS[part.name.split()[0]]
        self.annotated = part.read(DATA)
        self.sequences = part.letters(DATA, self.annotated)
        self.is_masked = bool(self.sequences.is_lower.any())
        self.folder = work_folder(f"spliced/{'_'.join(part.name.replace(',', '').split())}")
        self.fasta = self.write_fasta("genome.fa", self.sequences)

    def write_fasta(self, name, sequences):
        cased = replace(sequences, letters=sequences.letters | sequences.is_lower * np.uint8(32))
        records = zip(self.annotated, cased.texts(), strict=False)
        (self.folder / name).write_text("".join(f">{sequence.name}\n{text}\n" for sequence, text in records))
        return self.folder / name

    def judge(self, scan):
        judge_scans([scan], self.annotated)
        return scan.result(None).metrics.mcc, scan.genes.exon.f1, scan.genes.gene.f1

    def augustus(self):
        output = self.folder / "augustus.gff3"
        options = [f"--species={self.augustus_model}", f"--softmasking={int(self.is_masked)}", "--gff3=on"]
        seconds = run_once(output, "augustus", *options, "--stopCodonExcludedFromCDS=false", self.fasta)
        return Outcome(self.judge(read_gene_scan(output, "AUGUSTUS")), seconds)

    def snap(self):
        if not self.snap_model:
            return None
        output = self.folder / "snap.gff"
        options = ["-gff", "-quiet", *(["-lcmask"] if self.is_masked else [])]
        seconds = run_once(output, "snap-hmm", *options, SNAP_MODELS / self.snap_model, self.fasta)
        exons = defaultdict(list)
        for line in output.read_text().splitlines():
            sequence, _, _, start, end, _, strand, _, name = line.split("\t")
            exons[sequence, name, strand].append((int(start) - 1, int(end)))
        genes = defaultdict(list)
        for (sequence, _, strand), segments in exons.items():
            genes[sequence].append(Gene(tuple(sorted(segments)), strand, self.part.code))
        return Outcome(self.judge(GeneScan("SNAP", None, genes)), seconds)

    def geneml(self):
        """It is for fungi only."""
        if self.clade != "fungus":
            return None
        output = self.folder / "geneml.gff3"
        options = ("--cores", 1, "--max-transcripts", 1)
        seconds = run_once(self.folder / "geneml.out", "geneml", self.fasta, "-o", output, *options)
        return Outcome(self.judge(read_gene_scan(output, "geneML")), seconds)

    def scan(self, name, fasta, *options):
        """Run coding-scan afresh, and return its GFF3 file and its seconds."""
        output = self.folder / f"{name}.gff3"
        (self.folder / f"{name}.gff3.seconds").unlink(missing_ok=True)
        known = ("--organism", "eukaryote", "--genetic-code", self.part.code.number)
        return output, run_once(output, "coding-scan", fasta, "-o", "-", *known, *options)

    def outcome(self, name, fasta, *options):
        output, seconds = self.scan(name, fasta, *options)
        return Outcome(self.judge(read_gene_scan(output, name)), seconds)

    def fitted(self):
        return self.outcome("fitted", self.fasta, "--write-fit", self.folder / "fit.json")

    def unfitted(self):
        return self.outcome("unfitted", self.fasta, "--no-adapt")

    def unmasked(self):
        plain = replace(self.sequences, is_lower=np.zeros_like(self.sequences.is_lower))
        return self.outcome("unmasked", self.write_fasta("unmasked.fa", plain))

    def example_genes(self):
        (fit,) = json.loads((self.folder / "fit.json").read_text())["fits"].values()
        return int(fit["example_genes"])

    def mirrored(self):
        """Return how many genes of a first stretch are the same on its reverse complement, and how many it has."""
        first = self.sequences[:1]
        first = replace(first, ends=np.minimum(first.ends, MIRRORED_BASES)).trimmed()
        (genes, others) = (
            [exons for _, _, _, exons in gff3_genes(self.scan("piece", self.write_fasta("piece.fa", own))[0])]
            for own in (first, first.reverse_complement())
        )
        size = len(first.letters)
        mirrors = [sorted((size - end, size - start) for start, end in exons) for exons in others]
        return sum(exons in mirrors for exons in genes), max(len(genes), len(others))

    def scored_genes(self):
        """Yield each fitted gene's probability, and whether most of its CDS is annotated on its strand."""
        labels = {}
        for sequence in self.annotated:
            for strand in "+-":
                labels[sequence.name, strand] = np.zeros(len(sequence.letters))
                for start, end in sequence.pseudogenes:
                    labels[sequence.name, strand][start:end] = np.nan
            for gene in sequence.genes:
                for start, end in gene.segments:
                    labels[sequence.name, gene.strand][start:end] = 1
        for name, strand, probability, exons in gff3_genes(self.folder / "fitted.gff3"):
            bases = np.concatenate([labels[name, strand][start:end] for start, end in exons])
            if np.isnan(bases).mean() < 0.5:
                yield probability, np.nanmean(bases) > 0.5


def gff3_genes(path):
    """Return the sequence, strand, probability and sorted exons of each gene that coding-scan wrote."""
    genes = []
    for line in path.read_text().splitlines():
        if not line.startswith("#"):
            name, _, kind, start, end, score, strand, _, _ = line.split("\t")
            if kind == "mRNA":
                genes.append((name, strand, 1 / (1 + np.exp(-float(score))), []))
            elif kind == "CDS":
                insort(genes[-1][-1], (int(start) - 1, int(end)))
    return genes


def cell(outcome):
    return " / ".join(f"{figure:.3f}" for figure in outcome.figures) if outcome else "no model"


def mean(outcomes):
    return Outcome(tuple(np.mean([outcome.figures for outcome in outcomes], axis=0)))


def human_fasta(megabases):
    """One sequence of this length: chr20 from past its first gap, and repeated if need be."""
    ((_, letters),) = read_genome(genome_files("human_chr20")[0])
    path = work_folder("spliced") / f"human{megabases}.fa"
    path.write_bytes(b">chr\n" + np.resize(letters[60_000:], megabases * 10**6).tobytes() + b"\n")
    return path


def scale_table():
    rows = []
    for size in (25, 250):
        fasta = human_fasta(size)
        outputs = ("-o", fasta.with_suffix(".gff3"), "--proteins", fasta.with_suffix(".faa"))
        own = timed("coding-scan", fasta, *outputs, repeats=1)
        rows.append(
            (
                f"{size} Mb",
                f"{own.cpu_seconds:.0f} s",
                f"{own.cpu_seconds / size:.2f}",
                f"{own.megabytes:,.0f} MB",
            )
        )
    publish(PAGE, "scale", markdown_table(("Chromosome", "Processor time", "Seconds a Mb", "Memory"), rows))


def threads_line():
    fasta = human_fasta(25)
    gain = thread_gain("coding-scan", fasta, "-o", fasta.with_suffix(".gff3"), pairs=3)
    publish(PAGE, "threads", f"On the 25 Mb, two threads are {gain}.")


def accuracy_tables():
    trials = [Trial(part) for part in (*species.TEST, HUMAN_PART)]
    augustus = [trial.augustus() for trial in trials]
    snap = [trial.snap() for trial in trials]
    geneml = [trial.geneml() for trial in trials]
    if sys.argv[1:] == ["peers"]:
        return
    trials[0].mirrored()  # so that no timed run compiles
    ours = [trial.fitted() for trial in trials]
    names = [trial.part.name for trial in trials]
    megabases = [len(trial.sequences.letters) / 1e6 for trial in trials]

    rows = [
        (name, trial.clade, f"{size:.1f}", *map(cell, outcomes))
        for name, trial, size, *outcomes in zip(
            names, trials, megabases, ours, augustus, snap, geneml, strict=True
        )
    ]
    rows.insert(-1, ("**Mean of the six**", "", "", cell(mean(ours[:-1])), cell(mean(augustus[:-1])), "", ""))
    chromosome = Trial(species.HUMAN_TEST)
    whole = chromosome.fitted()
    size = len(chromosome.sequences.letters) / 1e6
    rows.append(("Homo sapiens chr20, whole", "mammal", f"{size:.1f}", cell(whole), "not run", "not run", ""))
    publish(
        PAGE,
        "accuracy",
        markdown_table(("Species", "Clade", "Mb", "cdsift", "AUGUSTUS", "SNAP", "geneML"), rows),
    )

    rows = [
        (name, own.seconds, peer.seconds, size)
        for name, own, peer, size in zip(names, ours, augustus, megabases, strict=True)
    ]
    rows.append(("**All**", *np.sum([row[1:] for row in rows], axis=0)))
    rows = [
        (name, f"{size:.1f}", f"{own:.1f}", f"{peer:.0f}", f"{peer / own:.1f}")
        for name, own, peer, size in rows
    ]
    table = markdown_table(("Species", "Mb", "cdsift, s", "AUGUSTUS, s", "Ratio"), rows)
    publish(
        PAGE,
        "speed",
        f"{table}\n\ngeneML takes {geneml[0].seconds:.0f} s on *Ustilago*. Hardware: {hardware()}.",
    )

    rows = [
        (name, trial.example_genes(), cell(trial.unfitted()), cell(own))
        for name, trial, own in zip(names, trials, ours, strict=True)
    ]
    rows += [
        (f"{trial.part.name}, masking removed", "", "", cell(trial.unmasked()))
        for trial in trials
        if trial.is_masked
    ]
    publish(PAGE, "fitting", markdown_table(("Species", "Genes learned from", "Not fitted", "Fitted"), rows))

    scored = [pair for trial in trials for pair in trial.scored_genes()]
    probabilities, is_real = np.array(scored).T
    bands = np.digitize(probabilities, (0.6, 0.8, 0.95))
    rows = [
        (
            label,
            (bands == band).sum(),
            f"{probabilities[bands == band].mean():.2f}",
            f"{is_real[bands == band].mean():.2f}",
        )
        for band, label in enumerate(("under 0.6", "0.6 to 0.8", "0.8 to 0.95", "over 0.95"))
    ]
    publish(PAGE, "confidence", markdown_table(("Probability", "Genes", "Mean stated", "Share real"), rows))

    same, total = np.sum([trial.mirrored() for trial in trials], axis=0)
    publish(
        PAGE,
        "mirror",
        f"On the reverse complement of up to 200 kb of each, {same} of {total} genes are the same.",
    )


if __name__ == "__main__":
    {"scale": scale_table, "threads": threads_line}.get(sys.argv[-1], accuracy_tables)()
