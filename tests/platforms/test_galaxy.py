"""A real Galaxy, started as users start it, with cdsift's jobs inside the SIF."""

import json
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

import pytest
import yaml

from cdsift.formats.sample_sheet import read_sample_sheet
from tests.platforms.support import BUILD, daemon, free_port, need, run, wait_until
from tests.shared_data import ROOT

GALAXY = ROOT / "galaxy"
TOOLS = sorted(path for path in GALAXY.glob("*.xml") if path.name != "macros.xml")
WORKFLOWS = sorted(GALAXY.glob("workflows/*.gxwf.yml"))


def planemo(*arguments, cwd=None):
    return run(need(BUILD / "planemo" / "bin" / "planemo"), *arguments, cwd=cwd)


class Server:
    def __init__(self, folder):
        self.folder = folder
        self.access = json.loads((folder / "access.json").read_text())

    def get(self, path):
        request = urllib.request.Request(
            self.access["url"] + path, headers={"x-api-key": self.access["user_key"]}
        )
        with urllib.request.urlopen(request) as response:
            return json.load(response)

    def planemo(self, command, *arguments, cwd):
        keys = ("--galaxy_admin_key", self.access["admin_key"], "--galaxy_user_key", self.access["user_key"])
        engine = ("--engine", "external_galaxy", "--galaxy_url", self.access["url"], "--no_shed_install")
        return planemo(command, *engine, *keys, *arguments, cwd=cwd)

    def test(self, paths, folder):
        try:
            self.planemo("test", *paths, cwd=folder)
        except AssertionError as error:
            results = json.loads((folder / "tool_test_output.json").read_text())["tests"]
            failed = [one for one in results if one["data"]["status"] != "success"]
            raise AssertionError(json.dumps(failed, indent=1)[:20_000]) from error
        return json.loads((folder / "tool_test_output.json").read_text())["summary"]["num_tests"]


@contextmanager
def serving(folder, *options):
    command = [
        need(BUILD / "galaxy" / "bin" / "python"),
        GALAXY / "serve.py",
        "--port",
        free_port(),
        "--folder",
        folder,
    ]
    with daemon(folder / "serve.log", *command, *options) as process:
        wait_until(
            lambda: (folder / "access.json").exists() or process.poll() is not None, 400, "Galaxy's start"
        )
        assert process.poll() is None, (folder / "serve.log").read_text() + (
            folder / "galaxy.log"
        ).read_text()[-3000:]
        yield Server(folder)


@pytest.fixture(scope="module")
def server(sif, tmp_path_factory):
    with serving(
        tmp_path_factory.mktemp("galaxy"), "--image", sif, "--apptainer-options=--no-privs"
    ) as started:
        yield started


def test_wrappers_and_workflows_lint_clean():
    planemo("lint", "--fail_level", "warn", "--skip", "BioToolsValid", *TOOLS)
    planemo("workflow_lint", "--fail_level", "warn", GALAXY / "workflows")


def test_tools_and_workflows(server, tmp_path):
    """Side by side, as most of a test's time is spent waiting for Galaxy."""
    # Planemo mismatches the results if one call has both tools and workflows.
    shares = [paths[first::2] for paths in (TOOLS, WORKFLOWS) for first in range(2)]
    with ThreadPoolExecutor(len(shares)) as pool:
        passed = sum(pool.map(lambda share: server.test(share, Path(mkdtemp(dir=tmp_path))), shares))
    assert passed == sum(path.read_text().count("<test ") for path in TOOLS) + len(WORKFLOWS)


def test_the_matrix_is_the_same_as_from_cdsift_run(server, sif, awkward_sheet, expected_metrics, tmp_path):
    def collection(field, filetype):
        elements = [
            {
                "class": "File",
                "identifier": sample.species,
                "path": str(getattr(sample, field)),
                "filetype": filetype,
            }
            for sample in read_sample_sheet(awkward_sheet)
        ]
        return {"class": "Collection", "collection_type": "list", "elements": elements}

    job = {"Genomes": collection("genome", "fasta.gz"), "Annotations": collection("annotation", "gff3")}
    (tmp_path / "job.yml").write_text(yaml.safe_dump({**job, "Fragments a class": 300, "Seed": 7}))
    outputs = (
        "--download_outputs",
        "--output_directory",
        tmp_path,
        "--output_json",
        tmp_path / "outputs.json",
    )
    server.planemo(
        "run",
        "--no_use_cache",
        *outputs,
        GALAXY / "workflows" / "cross-species.gxwf.yml",
        tmp_path / "job.yml",
        cwd=tmp_path,
    )

    metrics = json.loads((tmp_path / "outputs.json").read_text())["Metrics"]["path"]
    assert (tmp_path / metrics).read_bytes() == expected_metrics
    assert not list(server.folder.rglob("pwned"))
    job = server.get("/api/jobs?tool_id=cdsift_roc_report&view=admin_job_list")[0]
    assert server.get(f"/api/jobs/{job['id']}/destination_params")["require_container"]


def test_make_galaxy_needs_no_image(tmp_path):
    with serving(tmp_path) as plain:
        assert len(plain.get("/api/workflows")) == len(WORKFLOWS)
        assert plain.test([GALAXY / "profile_eami.xml"], tmp_path) == 1
