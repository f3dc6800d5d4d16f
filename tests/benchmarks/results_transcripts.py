"""The tables of docs/transcripts.md. Give the names of some of its blocks to remake only those."""

import csv
import os
import pickle
import re
import resource
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

import cdsift
from cdsift.calling.orfs import model as orf_models
from cdsift.core import dna
from cdsift.core.genetic_code import STANDARD
from cdsift.formats.sequences import read_genome
from tests.benchmarks import gene_data
from tests.benchmarks.common import markdown_table, publish, work_folder
from tests.benchmarks.orf_model import model_without
from tests.benchmarks.transcript_data import annotated_mrnas, fold_of
from tests.builders import fasta
from tests.shared_data import DATA

PAGE = "transcripts.md"
FOLDER = work_folder("transcripts")
MRNAS = {
    "*Arabidopsis*": ["arabidopsis_transcripts/mrna.fa.gz"],
    "*Dictyostelium*": ["dictyostelium_transcripts/mrna.fa.gz"],
    "Human": ["genomes/human_chr20", "eukaryotes/human_chr16_19_starts", "eukaryotes/human_chr3_4_5_7"],
    "*Zymoseptoria*": ["genomes/z_tritici"],
    "*Aspergillus* \\*": ["aspergillus_transcripts/mrna.fa.gz"],
    "*Drosophila* \\*": ["genomes/d_melanogaster_2R"],
}
PROKARYOTES = {
    "*E. coli*": "genomes/e_coli_k12",
    "*M. tuberculosis*": "genomes/m_tuberculosis",
    "*B. subtilis*": "prokaryotes/bacillus_subtilis_168",
    "*Synechocystis*": "prokaryotes/synechocystis_pcc6803",
    "*Pelagibacter*": "prokaryotes/pelagibacter_ubique",
    "*M. genitalium*": "genomes/m_genitalium",
}
MOST_WHOLE = 1000
CUT_EACH_WAY = 200


@contextmanager
def trained_without(genome):
    """Swaps the bundled ORF model for one that has not seen this genus."""
    bundled = orf_models.BUNDLED
    model_without(fold_of(genome))
    orf_models.BUNDLED = FOLDER / f"without_{fold_of(genome)}.npz"
    orf_models.bundled_orf_model.cache_clear()
    yield
    orf_models.BUNDLED = bundled
    orf_models.bundled_orf_model.cache_clear()


def kept(name, compute):
    path = FOLDER / f"{name}.pickle"
    if not path.exists():
        path.write_bytes(pickle.dumps(compute()))
    return pickle.loads(path.read_bytes())


def cpu_seconds(command, folder):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, shell=True, cwd=folder, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def percent(values):
    return f"{100 * np.mean(values):.1f}%"


def sample(items, count, random):
    return [items[row] for row in random.permutation(len(items))[:count]]


def on_either_strand(mrnas):
    """Each one's text, and its CDS as (start, end, strand). Every second one is reversed."""
    texts, truths = [], []
    for row, mrna in enumerate(mrnas):
        text = mrna.letters.tobytes()
        gene = mrna.genes[0]
        texts.append((dna.reverse_complement(text) if row % 2 else text).decode())
        truths.append(
            (len(text) - gene.end, len(text) - gene.start, "-") if row % 2 else (gene.start, gene.end, "+")
        )
    return texts, truths


def cut(mrnas, random):
    """Half lose their start, and half their stop. At least 100 codons are left."""
    long = [one for one in mrnas if one.genes[0].end - one.genes[0].start > 360]
    parts = []
    for number, mrna in enumerate(sample(long, 2 * CUT_EACH_WAY, random)):
        gene = mrna.genes[0]
        lost = int(random.integers(3, gene.end - gene.start - 306))
        parts.append(
            mrna.cut(0, gene.end - lost) if number % 4 > 1 else mrna.cut(gene.start + lost, len(mrna.letters))
        )
    return parts


def longest_orf(text):
    spans = [
        (frame + 3 * match.start(), frame + 3 * match.end())
        for frame in range(3)
        for match in re.finditer(r"M[^*]*\*", STANDARD.translate(text[frame:]))
    ]
    return max(spans, key=lambda span: span[1] - span[0], default=None)


def is_placed(calls, truths):
    found = zip(calls.start, calls.end, calls.strand, strict=True)
    return np.array([own == truth for own, truth in zip(found, truths, strict=True)])


def is_exact(calls, truths):
    return (calls.call == "coding") & is_placed(calls, truths)


TRANSDECODER = "TransDecoder.LongOrfs -t in.fa && TransDecoder.Predict -t in.fa --single_best_only"


def transdecoder(texts):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.fa").write_text(fasta(texts))
        cpu_seconds(TRANSDECODER, folder)
        rows = [line.split("\t") for line in Path(folder, "in.fa.transdecoder.gff3").read_text().splitlines()]
    return {int(row[0][1:]): (int(row[3]) - 1, int(row[4]), row[6]) for row in rows if row[2:3] == ["CDS"]}


def is_exact_by_transdecoder(name, texts, truths):
    found = kept(f"transdecoder {name}", lambda: transdecoder(texts))
    return np.array([found.get(row) == truth for row, truth in enumerate(truths)])


def each_alone(texts):
    """In files too small to say anything of their sample."""
    parts = [cdsift.score(texts[first : first + 50]) for first in range(0, len(texts), 50)]
    columns = {
        name: np.concatenate([getattr(part, name) for part in parts])
        for name in ("start", "end", "strand", "call")
    }
    return replace(parts[0], **columns)


def exact_cds():
    sets = {one.name: one for one in annotated_mrnas()}
    whole_rows, cut_rows = [], []
    for title, names in MRNAS.items():
        random = np.random.default_rng(1)
        mrnas = [one for name in names for one in sets[name].contigs if one.genes[0].start > 0]
        whole = sample(mrnas, MOST_WHOLE, random)
        parts = cut(mrnas, random)
        lacks_start = np.array([not one.genes[0].has_start for one in parts])
        with trained_without(sets[names[0]]):
            texts, truths = on_either_strand(whole)
            calls = cdsift.score(texts)
            is_longest = np.array(
                [longest_orf(one.letters.tobytes()) == one.genes[0].segments[0] for one in whole]
            )
            exact = is_exact(calls, truths)
            columns = (
                exact,
                is_placed(calls, truths),
                is_longest,
                calls.call != "coding",
                calls.genes > 1,
                is_exact(each_alone(texts), truths),
            )
            whole_rows.append((title, len(whole), *map(percent, columns)))

            texts, truths = on_either_strand(parts)
            ours = is_exact(cdsift.score(texts), truths)
            theirs = is_exact_by_transdecoder(
                Path(names[0]).parts[-1 - names[0].endswith(".gz")], texts, truths
            )
            pairs = [
                f"{percent(ours[rows])} / {percent(theirs[rows])}"
                for rows in (lacks_start, ~lacks_start, slice(None))
            ]
            cut_rows.append((title, len(parts), *pairs, percent(is_exact(each_alone(texts), truths))))
    header = (
        "Species",
        "mRNAs",
        "cdsift",
        "cdsift, whatever the call",
        "Longest sense ORF",
        "Called non-coding",
        "More than one CDS",
        "cdsift, small files",
    )
    publish(PAGE, "whole", markdown_table(header, whole_rows))
    header = ("Species", "mRNAs", "Start lost", "Stop lost", "All", "cdsift, small files")
    publish(PAGE, "cut", markdown_table(header, cut_rows))


def stop_of(row, gene):
    return row, gene.strand, gene.end if gene.strand == "+" else gene.start


def prokaryotes():
    genomes = {one.name: one for one in gene_data.all_genomes()}
    rows = []
    for title, name in PROKARYOTES.items():
        contig = max(genomes[name].contigs, key=lambda one: len(one.letters))
        inner = [gene for gene in contig.genes if 100 <= gene.start < gene.end <= len(contig.letters) - 100]
        genes = sample(inner, 1000, np.random.default_rng(1))
        texts = [contig.letters[gene.start - 100 : gene.end + 100].tobytes() for gene in genes]
        pieces = [contig.cut(start, start + 10_000) for start in range(0, 500_000, 10_000)]
        with trained_without(genomes[name]):
            flanked = cdsift.score(texts, genetic_code=contig.code)
            calls = cdsift.score([piece.letters.tobytes() for piece in pieces], proteins=True)
        truths = [(100, 100 + gene.end - gene.start, gene.strand) for gene in genes]
        true = {stop_of(row, gene) for row, piece in enumerate(pieces) for gene in piece.genes}
        found = {stop_of(row, gene) for row, own in enumerate(calls.all_genes) for gene, _ in own}
        shares = ([gene in found for gene in true], [gene in true for gene in found])
        rows.append((title, percent(is_exact(flanked, truths)), len(true), *map(percent, shares)))
    header = (
        "Genome",
        "Exact CDS, with flanks",
        "Genes on contigs",
        "Of those, found",
        "Of our CDS, annotated",
    )
    publish(PAGE, "prokaryotes", markdown_table(header, rows))


def psauron_scores(texts):
    """It scores a given CDS, so it gets each transcript's longest sense ORF. Returns its CPU time too."""
    spans = [longest_orf(text) for text in texts]
    with tempfile.TemporaryDirectory() as folder:
        records = [f">{row}\n{texts[row][span[0] : span[1]]}\n" for row, span in enumerate(spans) if span]
        Path(folder, "in.fa").write_text("".join(records))
        seconds = cpu_seconds("psauron -i in.fa -o out.csv --use-cpu --single-frame", folder)
        lines = Path(folder, "out.csv").read_text().splitlines()
    scores = np.zeros(len(texts))
    for row in csv.DictReader(line for line in lines if "," in line):
        scores[int(row["description"])] = float(row["in-frame_score"])
    return scores, seconds


def transcripts_of(path, count):
    return sample(
        [letters.tobytes().decode() for _, letters in read_genome(DATA / path)],
        count,
        np.random.default_rng(1),
    )


def beside_psauron():
    rows = []
    for title, folder in (
        ("Mouse", "transcripts/mouse_transcripts"),
        ("Rice", "transcripts/rice_transcripts"),
    ):
        texts = [
            text for kind in ("mrna", "lncrna") for text in transcripts_of(f"{folder}/{kind}.fa.gz", 150)
        ]
        theirs, seconds = kept(f"psauron {title}", partial(psauron_scores, texts))
        ours = np.nan_to_num(cdsift.score(texts, strand="forward").score, nan=-99)
        areas = (f"{roc_auc_score(np.arange(300) < 150, scores):.3f}" for scores in (ours, theirs))
        rows.append((title, *areas, f"{seconds:.0f} s"))
    publish(PAGE, "psauron", markdown_table(("Species", "cdsift", "PSAURON", "Its CPU time"), rows))


def speed():
    """CPAT_DATA names the folder of CPAT's prebuilt models."""
    files = sorted((DATA / "transcripts").glob("*/*rna.fa.gz"))
    every = [letters.tobytes().decode() for path in files for _, letters in read_genome(path)]
    models = Path(os.environ["CPAT_DATA"])
    cpat = (
        f"cpat -x {models}/Mouse_Hexamer.tsv -d {models}/Mouse_logitModel.RData -g in.fa -o out --antisense"
    )
    rows = []
    for name, command, count in (
        ("TransDecoder", TRANSDECODER, 1000),
        ("CPAT", cpat, 3000),
        ("CPAT", cpat, 30_000),
    ):
        texts = sample(every, count, np.random.default_rng(1))
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "in.fa").write_text(fasta(texts))
            theirs = kept(f"seconds {name} {count}", partial(cpu_seconds, command, folder))
            ours = min(
                cpu_seconds("coding-score in.fa -o o.tsv --proteins p.faa --cds c.fna --gff g.gff3", folder)
                for _ in range(2)
            )
        size = f"{count:,} ({sum(map(len, texts)) / 1e6:.0f} Mb)"
        rows.append((name, size, f"{theirs:.0f} s", f"{ours:.1f} s", f"{theirs / ours:.1f}"))
    publish(PAGE, "speed", markdown_table(("Peer", "Transcripts", "Its time", "Ours", "Ratio"), rows))


if __name__ == "__main__":
    steps = {"whole": exact_cds, "prokaryotes": prokaryotes, "psauron": beside_psauron, "speed": speed}
    for step in sys.argv[1:] or steps:
        steps[step]()
