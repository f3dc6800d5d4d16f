"""The pipeline on a real engine: the `nextflow` on PATH, or else the 24.10 that `make platforms` installs."""

import functools
import gzip
import json
import os
import re
import shutil
import subprocess
import threading
import zipfile
from collections import Counter
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from cdsift.genes.blocks import BLOCK_BASES
from tests.builders import EXAMPLE, TEST_DATA, fasta, parse_fasta, parse_tsv
from tests.platforms import slurm
from tests.platforms.support import BUILD, need, run
from tests.shared_data import ROOT

PIPELINE = ROOT / "nf-modules"
TEST_PROFILE = {"experiment": "cross-species", "profiles": "eami", "lengths": 100, "count": 300}
SCAN_FILES = {"gff3": "--gff", "faa": "--proteins", "fna": "--cds", "bed": "--regions", "bedgraph": "--track"}
CONFIGURATION = """
process.resourceLimits = [cpus: 1, memory: 4.GB]
apptainer.runOptions = '--no-privs'
executor.pollInterval = '200 ms'
trace { enabled = true; overwrite = true; file = 'trace.tsv'; raw = true }
trace.fields = 'process,status,memory,container'
"""


@pytest.fixture
def nextflow(tmp_path):
    """Runs the pipeline, and returns its tasks."""
    (tmp_path / "test.config").write_text(CONFIGURATION)

    def run_pipeline(*arguments, env=None):
        command = [need("nextflow"), "run", PIPELINE, "-c", "test.config", "-ansi-log", "false"]
        run(*command, *arguments, cwd=tmp_path, env=env)
        return parse_tsv((tmp_path / "trace.tsv").read_text())

    return run_pipeline


def result(folder, name="metrics.tsv"):
    return (folder / "results" / name).read_text(encoding="utf-8")


def parameters(settings):
    words = []
    for key, value in settings.items():
        words += [f"--{key}", ",".join(map(str, value)) if isinstance(value, list) else str(value)]
    return words


def sheet_of(folder, *stems):
    rows = [f"{stem}\t{TEST_DATA / stem}.fa.gz\t{TEST_DATA / stem}.gff3\n" for stem in stems]
    (folder / "samples.tsv").write_text("species\tgenome\tannotation\n" + "".join(rows))
    return folder / "samples.tsv"


def metrics_of_cdsift_run(folder, sheet, settings):
    (folder / "experiment.yaml").write_text(json.dumps({"samples": str(sheet), **settings}))
    run("cdsift", "run", "experiment.yaml", "-o", "expected", cwd=folder)
    return (folder / "expected" / "metrics.tsv").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def example_metrics(tmp_path_factory):
    return metrics_of_cdsift_run(tmp_path_factory.mktemp("example"), EXAMPLE / "samples.tsv", TEST_PROFILE)


def jobs_of(tasks):
    return Counter(task["process"].rpartition(":")[2].removeprefix("CDSIFT_") for task in tasks)


def published_scans(folder):
    return {path.name: path.read_bytes() for path in (folder / "results" / "scans").iterdir()}


def scan_by_one_process(folder, name, genome, *options):
    """The files that the pipeline should publish as NAME.*"""
    outputs = [f"{flag}={folder / name}.{extension}" for extension, flag in SCAN_FILES.items()]
    run("coding-scan", genome, *outputs, *options)
    return {path.name: path.read_bytes() for path in folder.glob(f"{name}.*")}


def dna_of(stem):
    return parse_fasta(gzip.decompress((TEST_DATA / f"{stem}.fa.gz").read_bytes()).decode())[0]["sequence"]


@pytest.fixture(scope="module")
def large_genome(tmp_path_factory):
    """Two chunks, each with a eukaryote and a prokaryote. The second would make another fit alone."""
    yeast = dna_of("yeast")
    archaeon = dna_of("archaeon")
    # Gaps are quick to scan. These fill the chunk, and leave DNA where the fit takes its first and last samples.
    gaps = ["N" * length for length in (450_000, BLOCK_BASES + 3_100_000, 450_000)]
    sequences = {
        "archaeon_1": archaeon[:30_000],
        "yeast_1": gaps[0] + yeast[:40_000] + gaps[1] + yeast[110_000:150_000] + gaps[2],
        "yeast_2": yeast[40_000:50_000].lower() + yeast[50_000:110_000],
        "archaeon_2 circular=true": archaeon[30_000:60_000],
    }
    genome = tmp_path_factory.mktemp("genome") / "large.fa"
    genome.write_text(fasta(sequences))
    return genome


@pytest.fixture(scope="module")
def large_scan(large_genome):
    return scan_by_one_process(large_genome.parent, "001_large", large_genome)


def with_program(folder, name, script):
    """An environment in which `name` is this shell script."""
    (folder / "bin").mkdir()
    (folder / "bin" / name).write_text(f"#!/bin/bash\n{script}\n")
    (folder / "bin" / name).chmod(0o755)
    return {**os.environ, "PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}


def test_the_strict_parser_accepts_the_pipeline(tmp_path):
    need("nextflow")
    (tmp_path / "loop.nf").write_text("workflow { for (number in 1..3) { println(number) } }\n")
    files = [tmp_path / "loop.nf", *PIPELINE.rglob("*.nf"), *PIPELINE.rglob("*.config")]
    script = Path(__file__).with_name("nextflow") / "strict.groovy"
    errors = run("java", "-cp", f"{BUILD}/nextflow/parser/*", "groovy.ui.GroovyMain", script, *files)
    # This release does not yet know that a directive's closure sees the task's inputs.
    errors = [line for line in errors.splitlines() if ".config: `meta` is not defined" not in line]
    assert {line.partition(": ")[0] for line in errors} == {str(tmp_path / "loop.nf")}, errors


def test_the_download_uses_only_documented_options():
    module = (PIPELINE / "modules" / "ncbi" / "datasets" / "main.nf").read_text()
    command = re.search(r"datasets download genome accession .*", module)[0]
    documented = run(need("datasets"), "download", "genome", "accession", "--help")
    for word in [*re.findall(r"--[a-z-]+", command), "* genome:", "* gff3:", "_genomic.fna"]:
        assert word in documented
    assert re.fullmatch(r"datasets version: \S+\n", run("datasets", "--version"))


def test_the_bundled_example_runs_and_resumes(nextflow, tmp_path, example_metrics):
    tasks = nextflow("-profile", "test")
    assert result(tmp_path) == example_metrics
    assert "<html" in result(tmp_path, "report.html")
    # Jobs grow with the three species, and not with their pairs.
    each_species = dict.fromkeys(
        ("GTFTOPARENTS", "FRAGMENTSAMPLER", "PROFILEEAMI", "SVMTRAIN", "CODINGSCORE"), 3
    )
    assert jobs_of(tasks) == {"SETTINGS": 1, **each_species, "ROCREPORT": 1}
    assert {task["status"] for task in nextflow("-profile", "test", "-resume")} == {"CACHED"}


def test_the_bundled_example_in_the_image_through_slurm(
    nextflow, tmp_path, sif, example_metrics, large_genome, large_scan
):
    reads = EXAMPLE / "reads.fastq.gz"
    with slurm.cluster() as (environment, completed):
        options = ["-profile", "test,slurm,apptainer", "--cdsift_image", sif]
        tasks = nextflow(*options, "--sequences", reads, "--genomes", large_genome, env=environment)
        assert completed.read_text().count("Name=nf-") >= len(tasks) - 1  # the last may still be closing
    assert {task["container"] for task in tasks} == {str(sif)}
    assert result(tmp_path) == example_metrics
    assert result(tmp_path, "scores/001_reads.scores.tsv") == run("coding-score", reads, "-o", "-")
    assert published_scans(tmp_path) == large_scan


def test_awkward_names_stay_text(nextflow, tmp_path, awkward_sheet, expected_metrics):
    nextflow("--input", awkward_sheet, *parameters(TEST_PROFILE), "--seed", "7")
    assert result(tmp_path) == expected_metrics.decode()
    assert not list(tmp_path.rglob("pwned"))


# What a row leaves out comes from the experiment's defaults. The other tests cover cross-species and length-sweep.
@pytest.mark.parametrize(
    ("stem", "settings"),
    [
        ("yeast", {"experiment": "within-species", "protocol": "paper", "contiguous": True, "folds": 3}),
        ("yeast", {"experiment": "lag-sweep", "profiles": "ami", "max_lags": [4, 2], "count": 200}),
        ("human", {"experiment": "bamm-stack"}),
        ("human", {"experiment": "bamm-stack", "bases": 50_000, "match_lengths": False}),
        ("yeast", {"experiment": "ar-mixtures", "lengths": 90, "orders": 4, "count": 200, "seed": 0}),
    ],
    ids=["within-species", "lag-sweep", "bamm-stack", "bamm-stack-as-published", "ar-mixtures"],
)
def test_an_experiment_gives_the_metrics_of_cdsift_run(nextflow, tmp_path, stem, settings):
    sheet = sheet_of(tmp_path, stem)
    nextflow("--input", sheet, *parameters(settings))
    assert result(tmp_path) == metrics_of_cdsift_run(tmp_path, sheet, settings)


def test_a_stub_run_has_the_jobs_that_the_defaults_call_for(nextflow, tmp_path):
    tasks = nextflow(
        "--input", sheet_of(tmp_path, "yeast"), "--experiment", "lag-sweep", "--profiles", "ami", "-stub"
    )
    assert sum(task["process"].endswith("PROFILEEAMI") for task in tasks) == len([1, 2, 4, 8, 16, 32])


def test_a_sweep_from_urls_and_an_accession(nextflow, tmp_path):
    accession = "GCF_000007345.1"
    with zipfile.ZipFile(tmp_path / "package.zip", "w") as package:  # laid out as NCBI documents
        folder = f"ncbi_dataset/data/{accession}"
        package.writestr(
            f"{folder}/{accession}_ASM734v1_genomic.fna",
            gzip.decompress((TEST_DATA / "archaeon.fa.gz").read_bytes()),
        )
        package.write(TEST_DATA / "archaeon.gff3", f"{folder}/genomic.gff")
    stand_in = (
        f'if [ "$1" = --version ]; then echo "datasets version: 0"; else cp {tmp_path}/package.zip .; fi'
    )

    with ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=TEST_DATA)
    ) as web:
        threading.Thread(target=web.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{web.server_port}"
        sheet = "species;genome;annotation;accession\n"
        sheet += f"yeast;{url}/yeast.fa.gz;{url}/yeast.gff3;\narchaeon;;;{accession}\n"
        (tmp_path / "samples.csv").write_text(sheet)
        sweep = {"experiment": "length-sweep", "profiles": "eami", "lengths": [50, 30_000], "count": 100}
        nextflow(
            "--input", "samples.csv", *parameters(sweep), env=with_program(tmp_path, "datasets", stand_in)
        )
        web.shutdown()
    assert result(tmp_path) == metrics_of_cdsift_run(tmp_path, sheet_of(tmp_path, "yeast", "archaeon"), sweep)
    assert {row["length"] for row in parse_tsv(result(tmp_path))} == {"50"}


def test_chunks_give_one_table_in_order_and_a_killed_job_gets_more_memory(nextflow, tmp_path):
    inputs = TEST_DATA / "fragments.fa", "--model", TEST_DATA / "model.json"
    kill_once = f'if [ "$1" = split ] && mkdir {tmp_path}/killed; then exit 137; fi; exec {shutil.which("cdsift")} "$@"'
    tasks = nextflow(
        "--sequences", *inputs, "--chunk_bases", "12000", env=with_program(tmp_path, "cdsift", kill_once)
    )
    assert (tmp_path / "results" / "scores" / "001_fragments.scores.tsv").read_text() == run(
        "coding-score", *inputs, "-o", "-"
    )
    assert [int(task["memory"]) >> 30 for task in tasks[:2]] == [2, 4]
    assert len(tasks) == 2 + 4


def test_a_large_genome_is_fitted_once_and_gives_the_files_of_one_process(
    nextflow, tmp_path, large_genome, large_scan
):
    tasks = nextflow("--genomes", large_genome)
    assert jobs_of(tasks) == {"SPLIT": 1, "FITGENOME": 1, "CODINGSCAN": 2, "JOIN_CHUNKS": len(SCAN_FILES)}
    assert published_scans(tmp_path) == large_scan
    with_genes = {
        protein["id"].partition(".")[0] for protein in parse_fasta(result(tmp_path, "scans/001_large.faa"))
    }
    assert with_genes == {"yeast_1", "archaeon_1", "yeast_2", "archaeon_2"}
    # The comparison would notice a chunk that fitted itself.
    alone = run("coding-scan", next(tmp_path.glob("work/*/*/chunks/chunk_00002.fa")), "--proteins", "-")
    assert alone not in result(tmp_path, "scans/001_large.faa")
    assert {task["status"] for task in nextflow("--genomes", large_genome, "-resume")} == {"CACHED"}


def test_a_chunk_that_fails_leaves_no_part_of_the_genome_published(nextflow, tmp_path, large_genome):
    fail = f'[[ "$*" != *chunk_00002* ]] && exec {shutil.which("cdsift")} "$@"'
    with pytest.raises(AssertionError, match=r"CODINGSCAN \(001_large_chunk_00002\)` terminated"):
        nextflow("--genomes", large_genome, env=with_program(tmp_path, "cdsift", fail))
    assert not list(tmp_path.glob("results/scans/*"))


def test_small_genomes_are_scanned_whole_with_the_options_given(nextflow, tmp_path):
    for stem in ("archaeon", "yeast"):
        (tmp_path / f"{stem}.fa").write_text(fasta({stem: dna_of(stem)[:20_000]}))
    tasks = nextflow("--genomes", "*.fa", "--organism", "prokaryote", "--genetic_code", "4", "--circular")
    assert jobs_of(tasks) == {"SPLIT": 2, "CODINGSCAN": 2}
    options = ["--organism", "prokaryote", "--genetic-code", "4", "--circular"]
    assert published_scans(tmp_path) == {
        **scan_by_one_process(tmp_path, "001_archaeon", tmp_path / "archaeon.fa", *options),
        **scan_by_one_process(tmp_path, "002_yeast", tmp_path / "yeast.fa", *options),
    }


def test_circular_false_is_not_taken_for_true(nextflow, tmp_path):
    (tmp_path / "params.json").write_text('{"circular": "false"}')
    (tmp_path / "piece.fa").write_text(fasta({"piece": dna_of("archaeon")[:20_000]}))
    nextflow("--genomes", "piece.fa", "-params-file", "params.json")
    assert published_scans(tmp_path) == scan_by_one_process(tmp_path, "001_piece", tmp_path / "piece.fa")


def test_each_model_scans_the_genome(nextflow, tmp_path):
    genome = TEST_DATA / "yeast.fa.gz"
    shutil.copy(TEST_DATA / "model.json", tmp_path / "svm.json")
    run("svm-train", TEST_DATA / "profiles.tsv", "--classifier", "centroid", "-o", tmp_path / "centroid.json")
    nextflow("--genomes", genome, "--model", "*.json")
    scans = {"001_yeast_001_centroid.bed": "centroid.json", "001_yeast_002_svm.bed": "svm.json"}
    for name, model in scans.items():
        expected = run("coding-scan", genome, "--model", tmp_path / model, "--regions", "-")
        assert result(tmp_path, f"scans/{name}") == expected
    assert len({result(tmp_path, f"scans/{name}") for name in scans}) == 2
    assert {Path(name).suffix for name in published_scans(tmp_path)} == {".bed", ".bedgraph", ".gff3"}


def test_pairs_and_transcripts_give_the_files_of_coding_score(nextflow, tmp_path):
    pairs = EXAMPLE / "pairs_1.fastq.gz", "--mates", EXAMPLE / "pairs_2.fastq.gz"
    on_genome = EXAMPLE / "yeast.fa.gz", "--transcripts", EXAMPLE / "transcripts.gtf.gz"
    inputs = (
        "--reads",
        EXAMPLE / "pairs_{1,2}.fastq.gz",
        "--transcripts",
        on_genome[2],
        "--reference",
        on_genome[0],
    )
    nextflow(*inputs, "--prior", "auto")
    for name, given, files in (
        ("reads/001_pairs", pairs, {"--kept": ".kept_1.fastq.gz", "--kept-mates": ".kept_2.fastq.gz"}),
        ("transcripts/001_transcripts", on_genome, {"--gff": ".gff3", "--discarded": ".discarded.fa.gz"}),
    ):
        files |= {"-o": ".scores.tsv", "--proteins": ".faa", "--multiqc": "_mqc.json"}
        outputs = [word for flag, ending in files.items() for word in (flag, tmp_path / f"own{ending}")]
        run("coding-score", *given, *outputs, "--prior", "auto", "--sample", Path(name).name)
        for ending in files.values():
            published = (tmp_path / "results" / f"{name}{ending}").read_bytes()
            assert published == (tmp_path / f"own{ending}").read_bytes(), ending


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--input no_annotation.tsv", "each row needs a species, and either"),
        ("--input samples.tsv --count 100,200", "error: count"),
        ("--genomes a.fa --model a.json --model b.json", "--model is given more than once"),
        ("--sequences samples.tsv no_annotation.tsv", "'no_annotation.tsv' belongs to no parameter"),
        ("--genomes twice.fa --genetic_code 4,11", "--genetic_code takes one word or number"),
        ("--genomes twice.fa --model samples.tsv --circular", "needs --genomes and no --model"),
        ("--genomes twice.fa", "duplicate sequence name 'chr1'"),
    ],
    ids=["sheet", "setting", "repeated parameter", "pattern without quotes", "code", "windows", "names"],
)
def test_a_mistake_is_named_before_any_work(tmp_path, arguments, message):
    sheet_of(tmp_path, "yeast")
    (tmp_path / "no_annotation.tsv").write_text(f"species\tgenome\nyeast\t{EXAMPLE}/yeast.fa.gz\n")
    (tmp_path / "twice.fa").write_text(">chr1\nACGT\n" * 2)
    command = [need("nextflow"), "run", PIPELINE, *arguments.split()]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert finished.returncode
    assert message in finished.stdout + finished.stderr
    assert not list(tmp_path.glob("work/*/*/*.fa"))


def test_the_modules_that_the_pipeline_does_not_use(tmp_path):
    (tmp_path / "main.nf").write_text(f"""
        include {{ CDSIFT_BAMMSEARCH }} from '{PIPELINE}/modules/cdsift/bammsearch/main'
        include {{ CDSIFT_FRAMETRAIN }} from '{PIPELINE}/modules/cdsift/frametrain/main'
        workflow {{
            CDSIFT_BAMMSEARCH([[id: 'scheme', args: '--level 2 --order 3'], file('{TEST_DATA}/fragments.fa')])
            CDSIFT_FRAMETRAIN([[id: 'model', args: '--examples 4000'], [file('{TEST_DATA}/parents.fa.gz')]])
        }}""")
    (tmp_path / "nextflow.config").write_text(
        "params.cdsift_image = 'unused'\nprocess.ext.args = { meta.args }\n"
    )
    run(need("nextflow"), "run", "main.nf", cwd=tmp_path)
    assert next(tmp_path.glob("work/*/*/scheme.yaml")).read_text() == (TEST_DATA / "scheme.yaml").read_text()
    assert json.loads(next(tmp_path.glob("work/*/*/model.json")).read_text())["kind"] == "frame"
