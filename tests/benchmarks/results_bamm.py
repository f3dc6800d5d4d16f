"""Shepard et al.'s tables, published beside ours. `--search` first finds the shipped schemes ba1 to ba4 anew."""

import gzip
import re
import shutil
import sys

from cdsift.papers.bamm.scheme_choices import SHIPPED
from tests.benchmarks.common import markdown_table, publish, run, work_folder, write_sheet
from tests.shared_data import DATA, read_tsv

# M, plain and after the SVM, from Table 1 of doi 10.1093/nar/gks154.
TABLE_1 = {
    "ba1_o10": ("BA1", "0.77", "0.79"),
    "ba2_o10": ("BA2", "0.80", "0.84"),
    "ba3_o10": ("BA3", "0.81", "0.86"),
    "ba4_o10": ("BA4", "0.83", "0.87"),
    "ap3_o10": ("AP3", "0.72", "0.83"),
    "splicing_o10": ("Splicing", "0.76", "0.80"),
    "gt_o10": ("GT-rich", "0.73", "0.80"),
    "dup_w1j1_o10": ("DUP", "0.80", "0.83"),
    "yr_w1j1_o10": ("YR", "0.72", "0.78"),
    "ami": ("log2 AMI", "", "0.78"),
    "mm5": ("MM5", "0.83", "0.84"),
}
TABLE_2 = {2: 0.943, 3: 0.947, 4: 0.948, 5: 0.953, 6: 0.951, 7: 0.948, 8: 0.947, 9: 0.941, 10: 0.941}
FOLDER = work_folder("bamm-paper")
PAGE = "results-bamm.md"


def experiment(name, more=""):
    """M by model and sampling."""
    (FOLDER / f"{name}.yaml").write_text(
        f"experiment: {name}\nsamples: samples.tsv\nextra_coding: exons.fa\nbases: 20000000\n{more}"
    )
    run("cdsift", "run", FOLDER / f"{name}.yaml", "-o", FOLDER / name)
    rows = read_tsv(FOLDER / name / "metrics.tsv")
    return {(row["model"], row["sampling"]): f"{float(row['m_value']):.3f}" for row in rows}


def table_1():
    searching = "--search" in sys.argv
    schemes = "schemes: [ap3, splicing, gt, dup, yr, mm5]\nsearch: [1, 2, 3, 4]\n"
    if searching:
        experiment("bamm-schemes", schemes)
        for found in FOLDER.glob("bamm-schemes/models/*/ba?.yaml"):
            shutil.copy(found, SHIPPED)
    found = experiment("bamm-schemes")

    def ours(model):
        return [found.get((model, sampling), "") for sampling in ("whole", "length-matched")]

    rows = [
        (title, plain, *ours(model), svm, *ours(f"{model} + svm"))
        for model, (title, plain, svm) in TABLE_1.items()
    ]
    rows += [
        ("**Length alone**", "", *ours("length only"), "", "", ""),
        ("**Stack**", "", "", "", "0.953", *ours("stack")),
    ]
    header = (
        "Model",
        "Published",
        "Ours",
        "Ours, lengths matched",
        "Published, SVM",
        "Ours, SVM",
        "Ours, SVM, lengths matched",
    )
    publish(PAGE, "table 1", markdown_table(header, rows))


def table_2():
    found = experiment("bamm-orders")
    models = [(order, published, f"stack, order {order:2}") for order, published in TABLE_2.items()]
    rows = [
        (title, published, found[model, "whole"], found[model, "length-matched"])
        for title, published, model in (*models, ("Length alone", "", "length only"))
    ]
    publish(PAGE, "table 2", markdown_table(("Order", "Published", "Ours", "Ours, lengths matched"), rows))


def others():
    rows = [
        (*model.removeprefix("best").strip().split(": "), m)
        for (model, _), m in experiment("bamm-best-k").items()
    ]
    publish(PAGE, "best k", markdown_table(("K", "Chosen on the training genes", "M"), rows))
    found, frames = experiment("bamm-frames"), ("0", "1", "2", "random")
    rows = [
        (model, *(found[f"{model}, frame {frame}", "whole"] for frame in frames))
        for model in ("stop_o12", "ba3_o10", "ap3_o10")
    ]
    publish(PAGE, "frames", markdown_table(("Chain", "In frame", "Phase 1", "Phase 2", "Any frame"), rows))
    rows = [(*model.split(": "), sampling, m) for (model, sampling), m in experiment("bamm-utrs").items()]
    publish(PAGE, "utrs", markdown_table(("Class", "Model", "Segments", "M"), rows))


if __name__ == "__main__":
    write_sheet(FOLDER / "samples.tsv", ["human_chr20"])
    exons = gzip.decompress((DATA / "human_transcripts" / "coding_exons.fa.gz").read_bytes()).decode()
    (FOLDER / "exons.fa").write_text(re.sub(r">(\S+)_cds\d+", r"\g<0> group=\1", exons))
    table_1()
    table_2()
    others()
