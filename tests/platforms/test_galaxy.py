"""A real Galaxy, started as users start it: first as by `make galaxy`, in a browser, and then with jobs in the SIF."""

import json
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp
from xml.etree import ElementTree

import pytest
import yaml

from cdsift.formats.sample_sheet import read_sample_sheet
from tests.platforms.support import BUILD, daemon, free_port, need, run, wait_until
from tests.shared_data import ROOT

GALAXY = ROOT / "galaxy"
TOOLS = sorted(path for path in GALAXY.glob("*.xml") if path.name != "macros.xml")
WORKFLOWS = sorted(GALAXY.glob("workflows/*.gxwf.yml"))
GALAXY_PYTHON = BUILD / "galaxy" / "bin" / "python"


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
        return planemo(command, *engine, *keys, "--simultaneous_uploads", *arguments, cwd=cwd)

    def browse(self, *arguments, cwd):
        script = Path(__file__).with_name("browser.py")
        return json.loads(
            run(GALAXY_PYTHON, script, need("chromium"), self.access["url"], *arguments, cwd=cwd)
        )

    def errors_shown(self, tool_id):
        """What the history shows on the datasets of the tool's failed jobs."""
        shown = []
        for job in self.get(f"/api/jobs?tool_id={tool_id}&state=error"):
            output = next(iter(self.get(f"/api/jobs/{job['id']}")["outputs"].values()))
            shown.append(self.get(f"/api/datasets/{output['id']}")["misc_info"])
        return shown

    def test(self, paths, folder):
        try:
            # Planemo would otherwise ask four times a second, which takes the processors from the jobs.
            self.planemo("test", "--polling_backoff", 1, *paths, cwd=folder)
        except AssertionError as error:
            results = json.loads((folder / "tool_test_output.json").read_text())["tests"]
            failed = [one for one in results if one["data"]["status"] != "success"]
            # The problems go first, as the jobs' details can fill all the room.
            problems = [(one["id"], one["data"].get("output_problems")) for one in failed]
            raise AssertionError(json.dumps([problems, failed], indent=1)[:20_000]) from error
        return json.loads((folder / "tool_test_output.json").read_text())["summary"]["num_tests"]


@contextmanager
def serving(folder, *options):
    command = [
        need(GALAXY_PYTHON),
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


@pytest.fixture(scope="class")
def plain_server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("make-galaxy")) as started:
        yield started


@pytest.fixture(scope="module")
def server(sif, tmp_path_factory):
    with serving(
        tmp_path_factory.mktemp("galaxy"), "--image", sif, "--apptainer-options=--no-privs"
    ) as started:
        yield started


def test_wrappers_and_workflows_lint_clean():
    planemo("lint", "--fail_level", "warn", "--skip", "BioToolsValid", *TOOLS)
    planemo("workflow_lint", "--fail_level", "warn", GALAXY / "workflows")


class TestInTheBrowser:
    def test_every_workflow_shows_its_form_with_its_defaults(self, plain_server, tmp_path):
        forms = plain_server.browse("read-forms", cwd=tmp_path)
        for path in WORKFLOWS:
            workflow = yaml.safe_load(path.read_text())
            form = forms[workflow["label"]]
            assert list(form) == list(workflow["inputs"])
            for label, field in workflow["inputs"].items():
                if "default" in field:
                    # A choice shows as "eAMI: best below ...".
                    shown = form[label].partition(":")[0]
                    assert shown.lower() == str(field["default"]).lower(), (path.name, label)

    def test_an_imported_workflow_takes_the_example_to_its_result(self, plain_server, tmp_path):
        run("cdsift", "demo", "-o", tmp_path / "demo")
        inputs = [tmp_path / "demo" / "example" / name for name in ("yeast.fa.gz", "yeast.gff3.gz")]
        workflow = GALAXY / "workflows" / "within-species.gxwf.yml"
        seen = plain_server.browse("import-and-run", workflow, ": metrics", *inputs, cwd=tmp_path)

        for command in (
            ("gtf-to-parents", *inputs, "--species", "yeast.fa.gz", "-o", "parents.fa"),
            ("fragment-sampler", "parents.fa", "-o", "fragments.fa"),
            ("profile-eami", "fragments.fa", "--profile", "eami", "-o", "profiles.tsv"),
            ("svm-train", "profiles.tsv", "-o", "model.json", "--scores", "scores.tsv"),
            ("roc-report", "scores.tsv", "-o", "report"),
        ):
            run(*command, cwd=tmp_path)
        assert "imported" in seen["name"]
        assert seen["result"] == (tmp_path / "report" / "metrics.tsv").read_text()


def test_tools_and_workflows(server, tmp_path):
    """Side by side, as most of a test's time is spent waiting for Galaxy."""
    # Planemo mismatches the results if one call has both tools and workflows.
    shares = [paths[first::2] for paths in (TOOLS, WORKFLOWS) for first in range(2)]
    with ThreadPoolExecutor(len(shares)) as pool:
        passed = sum(pool.map(lambda share: server.test(share, Path(mkdtemp(dir=tmp_path))), shares))
    assert passed == sum(path.read_text().count("<test ") for path in TOOLS) + len(WORKFLOWS)

    # Planemo looks in all of a failed job's standard error, but the history shows only 255 characters.
    for path in TOOLS:
        wrapper = ElementTree.parse(path).getroot()
        for cause in wrapper.iterfind("tests/test[@expect_failure]/assert_stderr/has_text"):
            assert cause.get("text") in "\n".join(server.errors_shown(wrapper.get("id")))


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
