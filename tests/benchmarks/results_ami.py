"""Newcomb and Sayood's Tables 1 and 4 to 7, published beside ours. `--reuse` skips the experiment."""

import os
import shutil
import sys
from statistics import median

from tests.benchmarks.common import markdown_table, publish, run, work_folder, write_sheet
from tests.shared_data import ROOT, genome_index, read_tsv

METRICS = ("auc", "sensitivity", "specificity")
MODELS = {"eaAMI": "eaami-svm", "eAMI": "eami-svm", "AMI": "ami-svm", "Glimmer": "glimmer"}
NAMES = {
    "s_pneumoniae_r6": "S. pneumoniae",
    "s_enterica": "S. enterica",
    "v_cholerae": "V. cholerae",
    "human_chr20": "H. sapiens",
    "m_maripaludis": "M. maripaludis",
}

# AUC, sensitivity and specificity, from Entropy 23:1324.
TABLE_1 = {
    "eaAMI": ("0.788 0.606 0.837", "0.991 0.904 0.985"),
    "eAMI": ("0.847 0.672 0.840", "0.970 0.703 0.983"),
    "AMI": ("0.515 0.494 0.540", "0.737 0.678 0.727"),
    "Glimmer": ("0.694 0.253 0.884", "0.832 0.122 0.996"),
}
BACTERIA = ("s_pneumoniae_r6", "s_enterica", "v_cholerae")
KINGDOMS = ("human_chr20", "m_maripaludis", "s_pneumoniae_r6")
MATRICES = {
    4: ("eaAMI", BACTERIA, [
        ["1.00 0.98 0.99", "0.99 0.87 0.98", "0.99 0.94 0.94"],
        ["0.99 0.86 0.99", "1.00 0.97 1.00", "1.00 0.94 1.00"],
        ["0.99 0.88 0.99", "1.00 0.97 0.98", "1.00 0.98 0.99"],
    ]),
    5: ("Glimmer", BACTERIA, [
        ["0.96 0.98 0.44", "0.21 0.03 0.87", "0.41 0.24 0.78"],
        ["0.85 0.07 1.00", "0.98 0.99 0.43", "0.94 0.66 0.99"],
        ["0.93 0.54 0.98", "0.91 0.88 0.76", "0.98 0.98 0.59"],
    ]),
    6: ("eaAMI", KINGDOMS, [
        ["0.99 0.94 0.97", "0.99 0.74 1.00", "0.99 0.83 1.00"],
        ["0.89 0.59 0.98", "1.00 1.00 1.00", "0.99 0.84 1.00"],
        ["0.94 0.86 0.89", "1.00 0.98 0.99", "1.00 0.98 0.99"],
    ]),
    7: ("Glimmer", KINGDOMS, [
        ["0.71 0.95 0.04", "0.88 0.36 0.93", "0.77 0.34 0.99"],
        ["0.39 0.19 0.77", "0.98 0.99 0.55", "0.53 0.26 0.89"],
        ["0.42 0.41 0.43", "0.92 0.76 0.95", "0.96 0.98 0.44"],
    ]),
}  # fmt: skip


def medians(rows, decimals=3):
    return " / ".join(f"{median(float(row[metric]) for row in rows):.{decimals}f}" for metric in METRICS)


def published(figures):
    return figures.replace(" ", " / ")


def main():
    folder = work_folder("ami-paper")
    genomes = [row for row in genome_index() if "GenBank records" not in row["assembly"]]
    if "--reuse" not in sys.argv:
        write_sheet(folder / "samples.tsv", [row["name"] for row in genomes])
        settings = "experiment: cross-species\nsamples: samples.tsv\nprotocol: paper\nglimmer: true\n"
        (folder / "experiment.yaml").write_text(settings)
        run(
            "cdsift",
            "run",
            folder / "experiment.yaml",
            "-o",
            folder / "results",
            "--threads",
            len(os.sched_getaffinity(0)),
        )
    results = read_tsv(folder / "results" / "metrics.tsv")
    prokaryotes = {row["name"] for row in genomes if row["domain"] != "Eukaryota"}

    def cells(method, length, keep):
        own = (row for row in results if (row["model"], row["length"]) == (MODELS[method], str(length)))
        return [row for row in own if keep(row["trained_on"], row["tested_on"])]

    rows = [
        (
            method,
            f"{length:,} bp",
            published(figures[index]),
            medians(cells(method, length, lambda a, b: a != b)),
            medians(cells(method, length, lambda a, b: a != b and {a, b} <= prokaryotes)),
        )
        for index, length in enumerate((100, 1000))
        for method, figures in TABLE_1.items()
    ]
    header = (
        "Method",
        "Length",
        "Published",
        f"Ours, {len(genomes)} genomes",
        f"Ours, {len(prokaryotes)} prokaryotes",
    )
    publish("results-ami.md", "table 1", markdown_table(header, rows))

    for number, (method, species, table) in MATRICES.items():
        rows = [
            (
                NAMES[trained],
                NAMES[tested],
                published(figures),
                medians(cells(method, 1000, lambda *pair, want=(trained, tested): pair == want), 2),
            )
            for trained, published_row in zip(species, table, strict=True)
            for tested, figures in zip(species, published_row, strict=True)
        ]
        publish(
            "results-ami.md",
            f"table {number}",
            markdown_table(("Trained on", "Tested on", "Published", "Ours"), rows),
        )

    own = medians(cells("eAMI", 100, lambda a, b: a == b == "m_maripaludis"))
    row = ("M. maripaludis, eAMI, 100 bp", published("0.971 0.927 0.896"), own)
    publish("results-ami.md", "within species", markdown_table(("", "Published", "Ours"), [row]))
    shutil.copy(folder / "results" / "histograms.png", ROOT / "docs" / "images" / "ami-histograms.png")


if __name__ == "__main__":
    main()
