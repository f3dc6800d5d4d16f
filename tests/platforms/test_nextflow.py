"""The pipeline on a real engine. No package registry has one, so these use a `nextflow` on PATH.

Without it they are skipped, even in CI, and the static check below stands alone.
"""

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

import pytest

from tests.builders import EXAMPLE, TEST_DATA, parse_tsv
from tests.platforms import slurm
from tests.platforms.support import BUILD, need, run
from tests.shared_data import ROOT

PIPELINE = ROOT / "nf-modules"
SAME_EXPERIMENT = ["--profiles", "eami", "--lengths", "100", "--count", "300", "--seed", "7"]
needs_engine = pytest.mark.skipif(not shutil.which("nextflow"), reason="there is no nextflow on PATH")


@pytest.fixture
def nextflow(tmp_path):
    """Runs the pipeline, and returns its tasks."""
    (tmp_path / "test.config").write_text(
        "process.resourceLimits = [cpus: 1, memory: 8.GB]\n"
        "apptainer.runOptions = '--no-privs'\n"
        "executor.pollInterval = '1 s'\n"
        "trace { enabled = true; overwrite = true; file = 'trace.tsv'; raw = true }\n"
        "trace.fields = 'process,status,memory,container'\n"
    )

    def run_pipeline(*arguments, env=None):
        run(
            "nextflow",
            "run",
            PIPELINE,
            "-c",
            "test.config",
            "-ansi-log",
            "false",
            *arguments,
            cwd=tmp_path,
            env=env,
        )
        return parse_tsv((tmp_path / "trace.tsv").read_text())

    return run_pipeline


def with_program(folder, name, script):
    """An environment in which `name` is this shell script."""
    (folder / "bin").mkdir()
    (folder / "bin" / name).write_text(f"#!/bin/bash\n{script}\n")
    (folder / "bin" / name).chmod(0o755)
    return {**os.environ, "PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}


def test_every_module_parses_without_an_engine():
    modules = sorted(PIPELINE.glob("modules/*/*/main.nf"))
    script = "import sys, reftrace\nfor path in sys.argv[1:]: print(reftrace.Module.from_file(path).processes[0].name)"
    names = run(need(BUILD / "planemo" / "bin" / "python"), "-c", script, *modules).split()
    assert names == ["_".join(path.parts[-3:-1]).upper() for path in modules]


def test_the_download_uses_only_documented_options():
    module = (PIPELINE / "modules" / "ncbi" / "datasets" / "main.nf").read_text()
    command = re.search(r"datasets download genome accession .*", module)[0]
    documented = run(need("datasets"), "download", "genome", "accession", "--help")
    for word in [*re.findall(r"--[a-z-]+", command), "* genome:", "* gff3:", "_genomic.fna"]:
        assert word in documented
    assert re.fullmatch(r"datasets version: \S+\n", run("datasets", "--version"))


@needs_engine
def test_the_strict_parser_finds_nothing(tmp_path):
    if "lint" not in run("nextflow", "-h"):
        pytest.skip("this Nextflow has no lint command")
    assert "warning" not in run("nextflow", "lint", PIPELINE, cwd=tmp_path).lower()


@needs_engine
def test_the_matrix_is_the_same_as_from_cdsift_run_and_resumes(
    nextflow, tmp_path, awkward_sheet, expected_metrics
):
    nextflow("--input", awkward_sheet, *SAME_EXPERIMENT)
    assert (tmp_path / "results" / "metrics.tsv").read_bytes() == expected_metrics
    assert not list(tmp_path.rglob("pwned"))
    assert {task["status"] for task in nextflow("--input", awkward_sheet, *SAME_EXPERIMENT, "-resume")} == {
        "CACHED"
    }


@needs_engine
def test_in_the_image_through_slurm(nextflow, tmp_path, sif, awkward_sheet, expected_metrics):
    with slurm.cluster() as (environment, completed):
        options = ["-profile", "slurm,apptainer", "--cdsift_image", sif, "--input", awkward_sheet]
        tasks = nextflow(*options, *SAME_EXPERIMENT, env=environment)
        assert completed.read_text().count("Name=nf-") >= len(tasks) - 1  # the last may still be closing
    assert {task["container"] for task in tasks} == {str(sif)}
    assert (tmp_path / "results" / "metrics.tsv").read_bytes() == expected_metrics


def test_slurm_runs_the_image(sif, tmp_path):
    with slurm.cluster() as (environment, _):
        job = f"apptainer exec --no-privs {sif} cdsift --version"
        run("sbatch", "--wait", "--output", "out.txt", "--wrap", job, cwd=tmp_path, env=environment)
    assert "cdsift 0." in (tmp_path / "out.txt").read_text()


@needs_engine
def test_jobs_grow_with_the_species_not_their_pairs(nextflow):
    jobs = Counter(task["process"].rpartition("_")[2] for task in nextflow("-profile", "test", "-stub"))
    assert jobs == dict.fromkeys(
        ("GTFTOPARENTS", "FRAGMENTSAMPLER", "PROFILEEAMI", "SVMTRAIN", "CODINGSCORE"), 3
    ) | {"ROCREPORT": 1}


@needs_engine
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
        sweep = (
            "--experiment length-sweep --profiles eami --classifiers centroid --lengths 50,30000 --count 100"
        )
        nextflow("--input", "samples.csv", *sweep.split(), env=with_program(tmp_path, "datasets", stand_in))
        web.shutdown()
    rows = parse_tsv((tmp_path / "results" / "metrics.tsv").read_text())
    assert [(row["tested_on"], row["length"]) for row in rows] == [("archaeon", "50"), ("yeast", "50")]


@needs_engine
def test_chunks_give_one_table_in_order_and_a_killed_job_gets_more_memory(nextflow, tmp_path):
    inputs = TEST_DATA / "fragments.fa", "--model", TEST_DATA / "model.json"
    kill_once = f'if [ "$1" = split ] && mkdir {tmp_path}/killed; then exit 137; fi; exec {shutil.which("cdsift")} "$@"'
    tasks = nextflow(
        "--sequences", *inputs, "--chunk_bases", "3500", env=with_program(tmp_path, "cdsift", kill_once)
    )
    assert (tmp_path / "results" / "scores" / "001_fragments.scores.tsv").read_text() == run(
        "coding-score", *inputs, "-o", "-"
    )
    assert [int(task["memory"]) >> 30 for task in tasks[:2]] == [2, 4]
    assert len(tasks) == 2 + 12


@needs_engine
def test_a_bad_sheet_is_named(tmp_path):
    (tmp_path / "samples.tsv").write_text(f"species\tgenome\nyeast\t{EXAMPLE}/yeast.fa.gz\n")
    finished = subprocess.run(
        ["nextflow", "run", PIPELINE, "--input", "samples.tsv"], cwd=tmp_path, capture_output=True, text=True
    )
    assert finished.returncode
    assert "each row needs a species, and either" in finished.stdout + finished.stderr


@needs_engine
@pytest.mark.parametrize(
    ("settings", "stem"),
    [
        ({"experiment": "bamm-stack", "bases": 50_000}, "human"),
        ({"experiment": "ar-mixtures", "lengths": 90, "orders": 4, "count": 200}, "yeast"),
    ],
    ids=["bamm", "ar"],
)
def test_the_other_experiments_are_the_same_as_from_cdsift_run(nextflow, tmp_path, settings, stem):
    (tmp_path / "samples.tsv").write_text(
        f"species\tgenome\tannotation\nx\t{TEST_DATA / stem}.fa.gz\t{TEST_DATA / stem}.gff3\n"
    )
    (tmp_path / "e.yaml").write_text(json.dumps({"samples": "samples.tsv", **settings}))
    run("cdsift", "run", "e.yaml", "-o", "expected", cwd=tmp_path)
    nextflow(
        "--input", "samples.tsv", *(word for key, value in settings.items() for word in (f"--{key}", value))
    )
    assert (tmp_path / "results" / "metrics.tsv").read_text() == (
        tmp_path / "expected" / "metrics.tsv"
    ).read_text()


@needs_engine
def test_the_bundled_model_scores_and_scans(nextflow, tmp_path):
    reads, genome = EXAMPLE / "reads.fastq.gz", TEST_DATA / "yeast.fa.gz"
    nextflow("--sequences", reads, "--genomes", genome)
    assert (tmp_path / "results" / "scores" / "001_reads.scores.tsv").read_text() == run(
        "coding-score", reads, "-o", "-"
    )
    assert (tmp_path / "results" / "scans" / "001_yeast.bed").read_text() == run(
        "coding-scan", genome, "--regions", "-"
    )


@needs_engine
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
    run("nextflow", "run", "main.nf", cwd=tmp_path)
    assert next(tmp_path.glob("work/*/*/scheme.yaml")).read_text() == (TEST_DATA / "scheme.yaml").read_text()
    assert json.loads(next(tmp_path.glob("work/*/*/model.json")).read_text())["kind"] == "frame"
