import json
import re

import pytest

from tests.builders import parse_tsv

TABLE = "id\tlabel\tscore\na\tcoding\t2.5\nb\tcoding\t-0.5\nc\tnoncoding\t0.25\nd\tnoncoding\t-1.5\ne\tcoding\tNA\n"
SAVED_AS = {
    "clean": TABLE,
    "commas and crlf": "\ufeff" + TABLE.replace("\t", ",").replace("\n", "\r\n"),
    "semicolons and decimal commas": TABLE.replace("\t", ";").replace(".", ","),
    "header case and empty rows": "\t\t\n"
    + TABLE.replace("id\tlabel\tscore", "ID\tLabel \tSCORE\n\t\t")
    + "\t\t\n\n",
    "ones and zeros": TABLE.replace("noncoding", "0").replace("coding", "1").replace("NA", ""),
    "quoted with spare columns": re.sub(r"([^\t\n]+)", r'"\1"', TABLE)
    .replace("\t", ",")
    .replace("\n", ",,\n"),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_another_programs_scores(shell, name):
    shell("roc-report -o out", shell.write("other.csv", SAVED_AS[name]))
    (row,) = parse_tsv(shell.read("out/metrics.tsv"))
    figures = [float(row[key]) for key in ("auc", "sensitivity", "specificity", "m_value", "unscored")]
    assert (row["model"], figures) == ("other", [0.75, 0.5, 0.5, 0.5, 1])
    assert json.loads(shell.read("out/metrics_mqc.json"))["data"]["other"]["auc"] == 0.75


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (TABLE.replace("noncoding", "coding"), "only one class"),
        (TABLE.replace("score", "value"), "no 'score' column"),
        (TABLE.replace("label", "kind"), "no 'label' column"),
        (TABLE.replace("0.25", "0,25"), "line 4: '0,25'"),
        (TABLE.replace("\t-1.5", ""), "line 5: the row has 2 cells"),
        (TABLE.replace("a\tcoding", "a\tintron"), "--classes"),
        (TABLE.encode("utf-16"), "UTF-8"),
    ],
)
def test_bad_tables(shell, table, words):
    assert words in shell.fails("roc-report -o out", shell.write("other.tsv", table))


def test_users_text_stays_text(shell, yeast):
    name = "=<script>alert('$x^$')</script>"
    shell("fragment-sampler -o f.fa --count 100 --species", name, yeast / "parents.fa")
    shell("coding-score f.fa -o scores.tsv --model", yeast / "model.json")
    shell("roc-report scores.tsv -o out --title", name, yeast / "cv.tsv")
    assert "<script" not in shell.read("out/report.html") + shell.read("out/metrics_mqc.json")
    assert "&lt;script&gt;" in shell.read("out/report.html")
    for table in ("scores.tsv", "out/metrics.tsv", "out/matrix.tsv"):
        assert f"\t'{name}" in shell.read(table)


def test_cross_validation_replaces_scores_on_the_training_set(shell, yeast):
    shell("coding-score -o direct.tsv --strand forward --model", yeast / "model.json", yeast / "fragments.fa")
    shell("roc-report direct.tsv -o out --profiles", yeast / "profiles.tsv", yeast / "cv.tsv")
    assert [row["evaluation"] for row in parse_tsv(shell.read("out/metrics.tsv"))] == ["cross-validation"]
    page = shell.read("out/report.html")
    assert "Joined fragments" in page
    assert [source[:21] for source in re.findall(r'(?:src|href)="([^"]*)', page)] == [
        "data:image/png;base64"
    ] * 2
    shell("roc-report direct.tsv -o out")
    assert not (shell.folder / "out" / "centroids.png").exists()
