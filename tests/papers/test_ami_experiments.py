import hashlib
import json

import pytest

from cdsift.core.errors import CdsiftError
from cdsift.papers.ami import glimmer
from tests.builders import EXAMPLE, parse_tsv

SHEET = f"Species;Genome;Annotation\r\n;;\r\nS. cerevisiae;{EXAMPLE}/yeast.fa.gz;{EXAMPLE}/yeast.gff3.gz\r\n"
HUMAN = f"H. sapiens;{EXAMPLE}/human.fa.gz;{EXAMPLE}/human.gff3.gz\r\n"


def run(shell, settings, sheet=SHEET, *options):
    shell.write("samples.csv", "\ufeff" + sheet)
    shell.write("experiment.yaml", "\ufeffsamples: samples.csv\r\n" + settings.replace("; ", "\r\n"))
    shell("cdsift run experiment.yaml -o out", *options)
    return parse_tsv(shell.read("out/metrics.tsv"))


def test_the_matrix_equals_the_tools_run_by_hand(shell, yeast):
    settings = "experiment: cross-species; profiles: eami; max_lags: 6; lengths: 150; count: 800"
    rows = run(shell, settings, SHEET + HUMAN, "--threads", "2")
    assert [(row["trained_on"][0], row["tested_on"][0], row["evaluation"]) for row in rows] == [
        ("H", "H", "cross-validation"),
        ("H", "S", "direct"),
        ("S", "H", "direct"),
        ("S", "S", "cross-validation"),
    ]
    shell("roc-report -o by_hand", yeast / "cv.tsv")
    assert parse_tsv(shell.read("by_hand/metrics.tsv")) == rows[3:]
    human_model = "out/models/002_H_sapiens/150bp/eami_lags1to6-svm.json"
    shell("coding-score -o across.tsv --strand given --model", human_model, yeast / "fragments.fa")
    shell("roc-report across.tsv -o across")
    assert parse_tsv(shell.read("across/metrics.tsv")) == rows[1:2]
    record = json.loads(shell.read("out/provenance.json"))
    genome = EXAMPLE / "human.fa.gz"
    assert record["sha256"][str(genome)] == hashlib.sha256(genome.read_bytes()).hexdigest()
    assert record["settings"]["seed"] == 1


def test_a_length_sweep_notes_what_is_too_long(shell):
    rows = run(shell, "experiment: length-sweep; profiles: eami; lengths: [25, 1000, 200000]; count: 200")
    short, long = (float(row["auc"]) for row in rows if row["model"] == "eami-svm")
    assert short < long
    assert "200,000 bp was left out" in shell.read("out/report.html")
    assert (shell.folder / "out" / "length.png").exists()


def test_a_lag_sweep(shell):
    rows = run(shell, "experiment: lag-sweep; profiles: eami; max_lags: [1, 16]; count: '200'")
    assert {row["model"] for row in rows} == {"eami-svm", "eami_lags1to1-svm"}
    assert (shell.folder / "out" / "lags.png").exists()


def test_a_second_run_leaves_nothing_of_the_first(shell):
    run(shell, "experiment: lag-sweep; profiles: eami; max_lags: [1, 2]; count: 100")
    shell.write("out/models/mine.txt", "mine")
    run(shell, "experiment: ar-mixtures; lengths: 60; orders: 2; count: 100")
    shell("cdsift run experiment.yaml -o fresh")

    def contents(name):
        folder = shell.folder / name
        return {path.relative_to(folder).as_posix() for path in folder.rglob("*")}

    assert contents("out") == contents("fresh") | {"models/mine.txt"}
    assert shell.read("out/provenance.json") == shell.read("fresh/provenance.json")


def test_settings_are_shown_with_their_defaults_and_nothing_is_run(shell):
    shell.write("e.yaml", "experiment: cross-species\nsamples: absent.tsv\nprofiles: eami")
    settings = json.loads(shell("cdsift run e.yaml --show-settings"))
    assert settings["profiles"] == ["eami"]
    assert settings["lengths"] == [100, 1000]
    assert "-o" in shell.fails("cdsift run e.yaml", code=2)


def test_glimmer_joins_as_a_baseline(shell):
    try:
        glimmer.find_program("glimmer3")
    except CdsiftError as error:
        pytest.skip(str(error))
    rows = run(
        shell, "experiment: within-species; profiles: ami; lengths: 1000; count: 400; folds: 2; glimmer: yes"
    )
    assert [row["model"] for row in rows] == ["ami-svm", "glimmer"]
    assert rows[1]["unscored"] == "0"
    assert float(rows[1]["auc_low"]) > 0.5


@pytest.mark.parametrize(
    ("settings", "sheet", "words"),
    [
        ("experiment: other", SHEET, "must be one of within-species"),
        ("experiment: lag-sweep\nlenght: 3", SHEET, "unknown setting 'lenght'"),
        ("experiment: lag-sweep\nlengths: [ten]", SHEET, "lengths must be a whole number"),
        ("experiment: lag-sweep\nmax_lags: 100000", SHEET, "between 1 and 512"),
        ("experiment: lag-sweep\n\tseed: 1", SHEET, "line 3"),
        (
            "experiment: lag-sweep",
            SHEET + HUMAN + HUMAN,
            "its own name (samples.csv, line 5)",
        ),
        ("experiment: lag-sweep", SHEET + "x;absent.fa;absent.gff", "there is no file absent.fa"),
        ("experiment: lag-sweep", "species,genome\nx,y", "no 'annotation' column"),
    ],
)
def test_bad_experiments(shell, settings, sheet, words):
    shell.write("samples.csv", sheet)
    assert words in shell.fails(
        "cdsift run -o out", shell.write("e.yaml", f"samples: samples.csv\n{settings}")
    )


def test_an_error_in_a_worker_reaches_the_user(shell):
    shell.write("samples.csv", SHEET + HUMAN.replace("human.gff3", "yeast.gff3"))
    shell.write("e.yaml", "samples: samples.csv\nexperiment: within-species\ncount: 50")
    assert "the genome names BA000025" in shell.fails("cdsift run e.yaml -o out --threads 2")
