"""The programs that users run today, behind the same few calls."""

import csv
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pyrodigal

from tests.builders import fasta

NO_GENE = -1e6


def pyrodigal_scores(texts):
    """The best gene's score, in meta mode."""
    finder = pyrodigal.GeneFinder(meta=True)
    return np.array(
        [max((gene.score for gene in finder.find_genes(text)), default=NO_GENE) for text in texts]
    )


def fraggenescan_scores(texts, has_errors):
    """Three ways to rank reads by its output. It defines none, so it is given whichever serves it best."""
    rankings = np.full((3, len(texts)), NO_GENE)
    with tempfile.NamedTemporaryFile("r") as genes:
        command = [
            "FragGeneScanRs",
            "-t",
            "illumina_10" if has_errors else "complete",
            "-w",
            "0",
            "-m",
            genes.name,
        ]
        subprocess.run(command, input=fasta(texts), text=True, check=True, stdout=subprocess.DEVNULL)
        for line in genes:
            if line.startswith(">"):
                row = int(line[2:])
            else:
                start, end, _, _, cost = line.split("\t")[:5]
                length = int(end) - int(start)
                rankings[:, row] = np.maximum(
                    rankings[:, row], (length, -float(cost), length * (1.5 - float(cost)))
                )
    return rankings


def _call(folder, *command):
    return subprocess.run(list(map(str, command)), cwd=folder, check=True, capture_output=True).stdout


def cpat_model_scores(texts, hexamers, model):
    """Of transcripts on their sense strand, which is all that it looks at by default."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "test.fa").write_text(fasta(texts))
        _call(folder, "cpat", "-x", hexamers, "-d", model, "-g", "test.fa", "-o", "out")
        scores = np.zeros(len(texts))
        with (folder / "out.ORF_prob.best.tsv").open() as table:
            for row in csv.DictReader(table, delimiter="\t"):
                scores[int(row["seq_ID"][1:])] = float(row["Coding_prob"])
        return scores


def cpat_scores(texts, coding, noncoding, mrnas, ncrnas):
    """Trained on the files given: coding and non-coding DNA for its hexamers, and transcripts for its regression."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        hexamers = folder / "hexamers.tsv"
        hexamers.write_bytes(_call(folder, "make_hexamer_tab", "-c", coding, "-n", noncoding))
        _call(folder, "make_logitModel", "-x", hexamers, "-c", mrnas, "-n", ncrnas, "-o", "model")
        return cpat_model_scores(texts, hexamers, folder / "model.logit.RData")
