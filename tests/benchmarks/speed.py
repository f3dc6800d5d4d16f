"""Whole processes on one core, each beside its peer. Names on the command line choose the sections."""

import shlex
import shutil
import subprocess
import sys
from functools import cache

from xopen import xopen

from cdsift.papers.ami.glimmer import find_program
from tests.benchmarks import baselines, inputs
from tests.benchmarks.common import hardware, markdown_table, publish, timed, work_folder, write_sheet
from tests.builders import EXAMPLE, TEST_DATA
from tests.shared_data import ROOT

OUT = work_folder("speed")
TO = ("-o", OUT / "out")


def row(job, ours, peer, seconds):
    return (
        job,
        f"{ours.seconds:.2f} s",
        f"{ours.megabytes:.0f} MB",
        peer,
        f"{seconds:.3g} s",
        f"{seconds / ours.seconds:.1f}",
    )


def beside_peers(*rows):
    return markdown_table(("Job", "cdsift", "Memory", "Peer", "Peer's time", "Peer's time / ours"), rows)


@cache
def glimmer_seconds():
    """For 100 Mb, from its time on a fifth of that."""
    with inputs.fragments(1000).open() as training:
        subprocess.run([find_program("build-icm"), "-r", OUT / "model.icm"], stdin=training, check=True)
    return (
        5
        * timed(
            find_program("glimmer3"),
            "-M",
            inputs.reads(20_000, 1000),
            OUT / "model.icm",
            OUT / "glimmer",
            repeats=1,
        ).seconds
    )


@cache
def pyrodigal_scan_seconds():
    """For human chromosome 20, from its time on 10 of the 59.5 Mb that are not N."""
    part = inputs.once(
        "chr20-part.fa",
        lambda path: path.write_text(f">part\n{inputs.genome_text('human_chr20')[:10_000_000]}\n"),
    )
    return 5.95 * timed("pyrodigal", "-p", "meta", "-i", part, *TO, repeats=1).seconds


def peer_parents(genome, annotation, repeats=5):
    """The same job with the usual tools: coding sequence, and all that it does not cover."""
    genome, annotation = shlex.quote(str(genome)), shlex.quote(str(annotation))
    script = f"""set -e -o pipefail
        samtools faidx {genome}
        gffread -x coding.fa -g {genome} {annotation}
        awk -F'\\t' '$3 == "CDS" {{print $1 "\\t" $4 - 1 "\\t" $5}}' {annotation} |
            bedtools sort -faidx {genome}.fai | bedtools complement -i - -g {genome}.fai |
            bedtools getfasta -fi {genome} -bed - -fo noncoding.fa"""
    return timed("bash", "-c", script, cwd=OUT, repeats=repeats).seconds


def core():
    eaami, chromosome = ("--model", inputs.eaami_model()), inputs.plain_genome("human_chr20")
    imports = (
        "importing numpy and typer",
        timed(sys.executable, "-c", "import numpy, typer", repeats=15).seconds,
    )
    ten = ("coding-score", inputs.reads(10, 1000), *TO)
    return beside_peers(
        row(
            "`coding-score`, eaAMI model, 100 Mb of 1,000 bp",
            timed("coding-score", inputs.reads(100_000, 1000), *TO, *eaami),
            "Glimmer",
            glimmer_seconds(),
        ),
        row(
            "`gtf-to-parents`, human chr20",
            timed("gtf-to-parents", *chromosome, *TO),
            "samtools + gffread + bedtools",
            peer_parents(*chromosome),
        ),
        row("`coding-score --help`", timed("coding-score", "--help", repeats=15), *imports),
        row("`coding-score`, ten sequences, eaAMI model", timed(*ten, *eaami, repeats=15), *imports),
        row("`coding-score`, ten sequences, bundled model", timed(*ten, repeats=15), *imports),
    )


def bundled():
    some_reads, many_reads = inputs.reads(50_000, 150), inputs.reads(4_000_000, 150, fastq=True)
    zipped = many_reads.with_name(f"{many_reads.name}.gz")
    if not zipped.exists():
        with many_reads.open("rb") as plain, xopen(zipped, "wb") as packed:
            shutil.copyfileobj(plain, packed)
    pyrodigal = 80 * timed("pyrodigal", "-p", "meta", "-i", some_reads, *TO, repeats=1).seconds
    peer = (
        "FragGeneScanRs",
        "-s",
        some_reads,
        "-t",
        "complete",
        "-w",
        "0",
        "-m",
        OUT / "out",
        "-a",
        OUT / "out.faa",
    )
    fraggenescan = 80 * timed(*peer, repeats=3).seconds
    score = ("coding-score", zipped, "-o", "-", "--proteins", OUT / "out.faa")
    one_core = timed(*score, repeats=2)
    return beside_peers(
        row(
            "`coding-score`, 4 million gzipped 150 bp reads to calls and peptides",
            one_core,
            "Pyrodigal",
            pyrodigal,
        ),
        row("The same", one_core, "FragGeneScanRs", fraggenescan),
        row(
            "The same, two threads",
            timed(*score, "--threads", 2, cores=2, repeats=2),
            "one thread",
            one_core.seconds,
        ),
        row(
            "`coding-score`, 50,000 such reads",
            timed("coding-score", some_reads, *TO),
            "FragGeneScanRs",
            fraggenescan / 80,
        ),
    )


def markov():
    rows = []
    for scheme in ("ba4", "dup"):
        model = inputs.made(f"{scheme}.json", "bamm-train", inputs.exons_and_introns(), "--scheme", scheme)
        ours = timed("coding-score", inputs.reads(100_000, 1000), *TO, "--model", model, repeats=3)
        rows.append(row(f"`coding-score`, {scheme}, 100 Mb of 1,000 bp", ours, "Glimmer", glimmer_seconds()))
    search = timed("bamm-search", inputs.exons_and_introns(), *TO, "--level", 4, repeats=1)
    tried = int((OUT / "out").read_text().partition("trying ")[2].split()[0].replace(",", ""))
    recount = tried * baselines.seconds_a_recount(inputs.exons_and_introns())
    return beside_peers(
        *rows,
        row(
            f"`bamm-search`, BA4 on 12 Mb, {tried:,} schemes", search, "a compiled recount for each", recount
        ),
    )


def signals():
    text = inputs.once(
        "one-megabase.fa", lambda path: path.write_text(f">a\n{inputs.genome_text('u_maydis')[:1_000_000]}\n")
    )
    loop = "a SciPy loop", 1e6 * baselines.seconds_a_scipy_window(inputs.genome_text("u_maydis")[:5351], 351)
    sliding = {
        window: timed("profile-ar", text, "-o", "-", "--window", window, repeats=2) for window in (351, 3510)
    }
    model = inputs.made(
        "mixtures.json", "gmm-train", inputs.made("ar.tsv", "profile-ar", inputs.fragments(100))
    )
    scan = timed(
        "coding-scan", inputs.plain_genome("human_chr20")[0], "--regions", "-", "--model", model, repeats=1
    )
    return beside_peers(
        row("`profile-ar`, a million windows of 351 bp, written out", sliding[351], *loop),
        row("The same with windows of 3,510 bp", sliding[3510], "351 bp", sliding[351].seconds),
        row("`coding-scan`, mixture model, human chr20", scan, "Pyrodigal", pyrodigal_scan_seconds()),
    )


def tools():
    """Beside the time to start Python and import what the tool cannot do without."""
    fragments, table, scores = (TEST_DATA / name for name in ("fragments.fa", "profiles.tsv", "cv.tsv"))
    many, ami = inputs.fragments(100, 20_000), inputs.profiles(100, 20_000)
    ar, many_scores = (
        inputs.made("ar-large.tsv", "profile-ar", many),
        inputs.made("scores.tsv", "coding-score", many),
    )
    human, yeast, small = (
        inputs.exons_and_introns(),
        inputs.parents("s_cerevisiae"),
        TEST_DATA / "parents.fa.gz",
    )
    genomes = (TEST_DATA / "yeast.fa.gz", TEST_DATA / "yeast.gff3"), inputs.plain_genome("z_tritici")
    jobs = {
        "gtf-to-parents": ("numpy", *genomes, "a 40 Mb fungus"),
        "fragment-sampler": ("numpy", [small], [inputs.parents("human_chr20")], "human chr20"),
        "profile-eami": ("numpy", [fragments], [many], "40,000 fragments"),
        "profile-ar": ("numpy", [fragments], [many], "40,000 fragments"),
        "svm-train": ("sklearn.svm", [table], [ami], "40,000 x 256"),
        "gmm-train": ("sklearn.mixture", [table], [ar], "40,000 x 27"),
        "bamm-search": ("numba", [fragments, "--level", 1], [human, "--level", 1], "12 Mb, level 1"),
        "bamm-train": (
            "numpy",
            [fragments, "--scheme", "ba4"],
            [human, "--scheme", "ba1,ba2,ba3,ba4,ap3,gt,dup"],
            "12 Mb, 7 schemes",
        ),
        "frame-train": (
            "numba, sklearn.neural_network",
            [small, "--examples", 2000],
            [yeast],
            "yeast, 400,000 windows",
        ),
        "coding-score": (
            "numba",
            [inputs.reads(10, 1000)],
            [inputs.reads(100_000, 1000)],
            "100 Mb of 1,000 bp",
        ),
        "coding-scan": ("numba, onnxruntime", genomes[0][:1], genomes[1][:1], "a 40 Mb fungus"),
        "roc-report": ("matplotlib.figure", [scores], [many_scores], "40,000 scores"),
    }
    rows = []
    for tool, (needs, small_input, large_input, what) in jobs.items():
        output = {"coding-scan": ("--regions", "-"), "roc-report": ("-o", OUT / "report")}.get(tool, TO)
        floor = timed(sys.executable, "-c", f"import typer, {needs}", repeats=2)
        quick, large = (
            timed(tool, *small_input, *output, repeats=2),
            timed(tool, *large_input, *output, repeats=1),
        )
        rows.append(
            (
                f"`{tool}`",
                f"{floor.seconds:.2f} s",
                f"{quick.seconds:.2f} s",
                what,
                f"{large.seconds:.2f} s",
                f"{large.megabytes:.0f} MB",
            )
        )
    return markdown_table(
        ("Tool", "Imports alone", "Small input", "Large input", "Its time", "Its memory"), rows
    )


def interfaces():
    """The same jobs through the executable, the Python API and the Nextflow pipeline."""
    (OUT / "one.config").write_text("process.resourceLimits = [cpus: 1]\n")
    pipeline = ("nextflow", "-c", "one.config", "run", ROOT / "nf-modules")
    read = "cdsift.read_sequences(sys.argv[1]).sequences"
    write_sheet(OUT / "samples.tsv", ["e_coli_k12"])
    (OUT / "e.yaml").write_text("experiment: within-species\nsamples: samples.tsv\nprofiles: eami\n")
    train = "cdsift.train(cdsift.fragments(cdsift.parents(*sys.argv[1:])), 'eami')"
    jobs = [
        *(
            (
                f"Score {what}",
                ["coding-score", path, *TO],
                (f"cdsift.score({read})", path),
                ["--sequences", path],
            )
            for what, path in (
                ("900 reads", EXAMPLE / "reads.fastq.gz"),
                ("a million reads", inputs.reads(1_000_000, 150)),
            )
        ),
        *(
            (
                f"Scan {what}",
                ["coding-scan", path, "--regions", "-", "--track", OUT / "out"],
                (f"cdsift.scan({read})", path),
                ["--genomes", path],
            )
            for what, path in (
                ("160 kb", TEST_DATA / "yeast.fa.gz"),
                ("40 Mb", inputs.plain_genome("z_tritici")[0]),
            )
        ),
        (
            "Label, sample, profile and train on *E. coli*",
            ["cdsift", "run", "e.yaml", "-o", "run"],
            (train, *inputs.plain_genome("e_coli_k12")),
            ["--input", "samples.tsv", "--experiment", "within-species", "--profiles", "eami"],
        ),
    ]
    rows = []
    for job, command, (program, *arguments), parameters in jobs:
        commands = [
            command,
            [sys.executable, "-c", f"import sys, cdsift; {program}", *arguments],
            [*pipeline, *parameters],
        ]
        rows.append(
            (
                job,
                *(
                    f"{timed(*one, cwd=OUT, repeats=1).seconds:.1f} s"
                    if shutil.which(one[0])
                    else "not installed"
                    for one in commands
                ),
            )
        )
    return markdown_table(("Job", "Executable", "Python", "Nextflow"), rows)


SECTIONS = {section.__name__: section for section in (core, bundled, markov, signals, tools, interfaces)}

if __name__ == "__main__":
    for name in sys.argv[1:] or SECTIONS:
        publish("speed.md", name, SECTIONS[name]())
    publish("speed.md", "hardware", hardware() + ".")
