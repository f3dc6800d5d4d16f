"""Whole processes on one core, each beside its peer. Names on the command line choose the sections."""

import shlex
import subprocess
import sys
from functools import cache

from cdsift.experiments.glimmer import find_program
from tests.benchmarks import inputs
from tests.benchmarks.common import hardware, markdown_table, publish, timed, work_folder

HEADER = ("Job", "cdsift", "Memory", "Peer", "Peer's time", "Peer's time / ours")
OUT = work_folder("speed")


def row(job, ours, peer, seconds):
    return (
        job,
        f"{ours.seconds:.2f} s",
        f"{ours.megabytes:.0f} MB",
        peer,
        f"{seconds:.2f} s",
        f"{seconds / ours.seconds:.1f}",
    )


@cache
def glimmer_seconds():
    """For 100 Mb of 1,000 bp sequences."""
    with inputs.fragments(1000).open() as training:
        subprocess.run([find_program("build-icm"), "-r", OUT / "model.icm"], stdin=training, check=True)
    return timed(
        find_program("glimmer3"),
        "-M",
        inputs.reads(100_000, 1000),
        OUT / "model.icm",
        OUT / "glimmer",
        repeats=1,
    ).seconds


def peer_parents(genome, annotation, repeats=5):
    """The same job with the usual tools: coding sequence, and all that it does not cover."""
    genome, annotation = shlex.quote(str(genome)), shlex.quote(str(annotation))
    script = f"""set -e
        samtools faidx {genome}
        gffread -x coding.fa -g {genome} {annotation}
        awk -F'\\t' '$3 == "CDS" {{print $1 "\\t" $4 - 1 "\\t" $5}}' {annotation} | bedtools sort -faidx {genome}.fai |
            bedtools complement -i - -g {genome}.fai | bedtools getfasta -fi {genome} -bed - -fo noncoding.fa"""
    return timed("bash", "-c", script, cwd=OUT, repeats=repeats).seconds


def core():
    model, chromosome = inputs.eaami_model(), inputs.plain_genome("human_chr20")
    imports = timed(sys.executable, "-c", "import numpy, typer", repeats=15).seconds

    def score(sequences, repeats=5):
        return timed("coding-score", sequences, "-o", OUT / "scores.tsv", "--model", model, repeats=repeats)

    parents = timed("gtf-to-parents", *chromosome, "-o", OUT / "parents.fa")
    return [
        row(
            "`coding-score`, eaAMI model, 100 Mb of 1,000 bp",
            score(inputs.reads(100_000, 1000)),
            "Glimmer",
            glimmer_seconds(),
        ),
        row(
            "`gtf-to-parents`, human chr20",
            parents,
            "samtools + gffread + bedtools",
            peer_parents(*chromosome),
        ),
        row(
            "`coding-score --help`",
            timed("coding-score", "--help", repeats=15),
            "importing numpy and typer",
            imports,
        ),
        row(
            "`coding-score`, eaAMI model, ten sequences",
            score(inputs.reads(10, 1000), 15),
            "importing numpy and typer",
            imports,
        ),
    ]


SECTIONS = {"core": core}

if __name__ == "__main__":
    for name in sys.argv[1:] or SECTIONS:
        publish("speed.md", name, markdown_table(HEADER, SECTIONS[name]()))
    publish("speed.md", "hardware", hardware() + ".")
