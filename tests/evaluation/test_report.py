import json
import math
import re
from statistics import fmean

import pandas
import pytest

import cdsift
from cdsift.evaluation import figures
from cdsift.evaluation.score_tables import read_score_table
from cdsift.evaluation.thresholds import Scale, assign_thresholds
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
    found = [float(row[key]) for key in ("auc", "sensitivity", "specificity", "m_value", "unscored")]
    assert (row["model"], found) == ("other", [0.75, 0.5, 0.5, 0.5, 1])
    assert json.loads(shell.read("out/metrics_mqc.json"))["data"]["other"]["auc"] == 0.75


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (TABLE.replace("noncoding", "coding"), "only one class"),
        (TABLE.replace("score", "value"), "no 'score' column"),
        (TABLE.replace("label", "kind"), "no 'label' column"),
        (TABLE.replace("0.25", "0,25"), "'0,25' in column 'score' is not a number"),
        (TABLE.replace("\t-1.5", ""), "the row has 2 cells, but the header has 3 (other.tsv, line 5)"),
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
    assert [row["evaluation"] for row in parse_tsv(shell.read("out/metrics.tsv"))] == ["possibly-training"]


def metrics_by_model(shell, folder="out"):
    return {row["model"]: row for row in parse_tsv(shell.read(f"{folder}/metrics.tsv"))}


def as_probabilities(rows, columns=("label", "score")):
    """The same scores as another program would give them. One half stands for our zero."""
    rows = [{**row, "score": 1 / (1 + math.exp(-float(row["score"]))), "model": "other"} for row in rows]
    return "".join(
        "\t".join(map(str, line)) + "\n" for line in [columns, *([row[c] for c in columns] for row in rows)]
    )


def shares_called(rows, threshold):
    """Sensitivity and specificity of our own scores."""
    return pytest.approx(
        [
            fmean(float(row["score"]) > threshold for row in rows if row["label"] == "coding"),
            fmean(float(row["score"]) <= threshold for row in rows if row["label"] == "noncoding"),
        ],
        abs=1e-6,
    )


@pytest.fixture(scope="module")
def cv_rows(yeast):
    return parse_tsv((yeast / "cv.tsv").read_text())


@pytest.mark.parametrize(
    ("options", "ours", "theirs"),
    [
        ("", 0, 0.5),
        ("--threshold 0.7", 0, 0.7),
        ("--threshold -1 --threshold auto", -1, 0.5),
    ],
)
def test_each_table_has_its_own_threshold(shell, yeast, cv_rows, options, ours, theirs):
    shell(
        f"roc-report -o out {options}", yeast / "cv.tsv", shell.write("other.tsv", as_probabilities(cv_rows))
    )
    our_row, their_row = metrics_by_model(shell).values()
    for row, threshold, log_odds in (
        (our_row, ours, ours),
        (their_row, theirs, math.log(theirs / (1 - theirs))),
    ):
        assert float(row["threshold"]) == threshold
        assert [float(row["sensitivity"]), float(row["specificity"])] == shares_called(cv_rows, log_odds)
    assert f'<td class="n">{theirs}</td>' in shell.read("out/report.html")


def test_a_lone_threshold_moves_our_table_if_there_is_no_other(shell, yeast, cv_rows):
    shell("roc-report -o out --threshold 0.5", yeast / "cv.tsv")
    (row,) = metrics_by_model(shell).values()
    assert [float(row["sensitivity"]), float(row["specificity"])] == shares_called(cv_rows, 0.5)


@pytest.mark.parametrize(
    ("given", "expected"), [(0.7, [None, None, 0.7]), (3.0, [None, 3.0, None]), (None, [None, None, None])]
)
def test_a_lone_threshold_goes_to_one_kind_of_score(given, expected):
    assert assign_thresholds([given], [Scale.CDSIFT, Scale.SIGNED, Scale.PROBABILITY]) == expected


@pytest.mark.parametrize("options", ["nan", "inf", "half", "1 --threshold 2"])
def test_bad_thresholds(shell, options):
    assert "--threshold" in shell.fails(
        f"roc-report -o out --threshold {options}", shell.write("t", TABLE), code=2
    )


def four_scores(scores):
    return "label,score\n" + "".join(
        f"{label},{score}\n" for label, score in zip("1100", scores, strict=True)
    )


@pytest.mark.parametrize(("scores", "cutoff"), [((95, 70, 30, 0), 50), ((0, -2, -4, -9), -3)])
def test_scores_on_one_side_of_zero_are_not_cut_until_a_threshold_is_given(shell, scores, cutoff):
    shell("roc-report -o out", shell.write("t.csv", four_scores(scores)))
    (row,) = metrics_by_model(shell).values()
    assert {
        row[name] for name in ("threshold", "sensitivity", "specificity", "m_value", "precision", "mcc")
    } == {"NA"}
    assert (float(row["auc"]), float(row["cutoff"])) == (1, cutoff)
    assert f"the suggested cut-off is {cutoff})" in shell.summary
    assert not re.search(
        r"\bnan\b", shell.summary + re.sub('base64,[^"]*', "", shell.read("out/report.html"))
    )
    assert cdsift.evaluate(scores, [1, 1, 0, 0], threshold=cutoff).mcc == 1


def test_an_infinite_score_leaves_probabilities_cut_at_a_half():
    metrics = cdsift.evaluate([math.inf, 0.7, 0.3, 0.1], [1, 1, 0, 0])
    assert (metrics.threshold, metrics.mcc) == (0.5, 1)


def test_an_empty_label_column_is_named_as_the_cause(shell):
    assert "label column" in shell.fails("roc-report -o out", shell.write("t.csv", "label,score\n,1\n,-1\n"))


def test_probabilities_pasted_into_our_table_are_cut_at_a_half(shell, cv_rows):
    shell("roc-report -o out", shell.write("other.tsv", as_probabilities(cv_rows, list(cv_rows[0]))))
    assert float(metrics_by_model(shell)["other"]["threshold"]) == 0.5


def curves_by_panel(report, monkeypatch):
    monkeypatch.setattr(figures, "to_image", lambda figure: figure)
    figure = figures.roc_curves(report.results).png
    return {axes.get_title(): len(axes.get_legend().get_texts()) for axes in figure.axes}


@pytest.mark.parametrize(
    "columns", [("label", "score"), ("id", "label", "score"), ("length", "label", "score")]
)
def test_curves_of_the_same_fragments_share_a_panel(tmp_path, yeast, cv_rows, columns, monkeypatch):
    (tmp_path / "other.tsv").write_text(as_probabilities(cv_rows[::-1], columns))
    report = cdsift.write_report([yeast / "cv.tsv", tmp_path / "other.tsv"], tmp_path / "out")
    assert curves_by_panel(report, monkeypatch) == {"S. cerevisiae, 150 bp": 2}


def test_curves_of_other_fragments_do_not(tmp_path, yeast, monkeypatch):
    (tmp_path / "other.tsv").write_text(TABLE)
    report = cdsift.write_report([yeast / "cv.tsv", tmp_path / "other.tsv"], tmp_path / "out")
    assert curves_by_panel(report, monkeypatch) == {"S. cerevisiae, 150 bp": 1, "": 1}


def our_table(model, species, scores=(2, -1, 1, -2), fold=False):
    header = "id\tlength\tscore\tlabel\tspecies\tgroup\tsampling\tmodel" + ("\tfold\n" if fold else "\n")
    return header + "".join(
        f"r{row}\t100\t{score}\t{'coding' if row < 2 else 'noncoding'}\t{species}\tg\tjoined\t{model}"
        + ("\t1\n" if fold else "\n")
        for row, score in enumerate(scores)
    )


def test_a_model_from_another_species_shares_the_panel_too(tmp_path, monkeypatch):
    (tmp_path / "ours.tsv").write_text(our_table("bundled@24 species", "cow"))
    (tmp_path / "other.tsv").write_text("label,score\n1,0.9\n1,0.4\n0,0.3\n0,0.1\n")
    report = cdsift.write_report([tmp_path / "ours.tsv", tmp_path / "other.tsv"], tmp_path / "out")
    assert curves_by_panel(report, monkeypatch) == {"cow, 100 bp": 2}


@pytest.mark.parametrize(
    ("model", "species", "evaluation"),
    [
        ("m@cow", "cow", "possibly-training"),
        ("m@cow+hen", "hen", "possibly-training"),
        ("m@3 species", "hen", "possibly-training"),
        ("m", "NA", "possibly-training"),
        ("m@cow", "hen", "direct"),
        ("bundled@24 species", "hen", "direct"),
    ],
)
def test_which_scores_may_be_of_training_data(tmp_path, model, species, evaluation):
    (tmp_path / "scores.tsv").write_text(our_table(model, species))
    assert [result.evaluation for result in read_score_table(tmp_path / "scores.tsv").results()] == [
        evaluation
    ]


def test_training_scores_are_marked_or_left_out_everywhere(shell):
    tables = [
        shell.write("cow.tsv", our_table("m@cow", "cow", (2, 1, -1, -2))),
        shell.write("across.tsv", our_table("m@cow", "hen")),
        shell.write("hen.tsv", our_table("m@hen", "hen", fold=True)),
    ]
    shell("roc-report -o out", *tables)
    assert "2 results, median AUC 0.750" in shell.summary
    assert "1 more possibly on the training data" in shell.summary
    rows = parse_tsv(shell.read("out/metrics.tsv"))
    assert [row["evaluation"] for row in rows] == ["possibly-training", "direct", "cross-validation"]
    assert [(row["cow"], row["hen"]) for row in parse_tsv(shell.read("out/matrix.tsv"))] == [
        ("NA", "0.7500"),
        ("NA", "0.7500"),
    ]
    multiqc = json.loads(shell.read("out/metrics_mqc.json"))["data"]
    assert [row["auc"] for name, row in multiqc.items() if "training data" in name] == [1]
    page = shell.read("out/report.html")
    assert page.count("<td>m (training data?)</td>") == 2  # among the medians, and among the results
    assert "0.875" not in page  # the median with the cross-validated result


def test_a_report_in_the_users_folder_keeps_their_files_and_none_of_an_earlier_run(shell, yeast):
    theirs = {shell.write(name, "mine") for name in ("matrix.tsv", "length.png", "genes.tsv")}
    shell("roc-report -o . --profiles", yeast / "profiles.tsv", yeast / "cv.tsv")
    assert (shell.folder / "centroids.png").exists()
    shell("roc-report -o .", yeast / "cv.tsv")
    ours = {"metrics.tsv", "metrics_mqc.json", "report.html", "roc.png"}
    assert {path.name for path in shell.folder.glob("[!.]*")} == ours | theirs
    assert {shell.read(name) for name in theirs} == {"mine"}


def test_python_gives_the_tools_figures(shell, yeast):
    shell("roc-report -o tool", yeast / "cv.tsv")
    expected = pandas.read_csv(shell.folder / "tool" / "metrics.tsv", sep="\t")
    table = pandas.read_csv(yeast / "cv.tsv", sep="\t")
    report = cdsift.write_report(table, shell.folder / "python")
    for name in ("metrics.tsv", "report.html"):
        assert shell.read(f"python/{name}") == shell.read(f"tool/{name}")
    for frame in (report.to_dataframe(), cdsift.evaluate(table["score"], table["label"]).to_dataframe()):
        pandas.testing.assert_frame_equal(frame, expected[frame.columns], check_dtype=False, atol=1e-6)


def test_evaluate_takes_probabilities_and_missing_values():
    scores = pandas.Series([0.9, 0.4, 0.3, None, 0.8], dtype="Float64")
    metrics = cdsift.evaluate(scores, pandas.Series([True, True, False, False, None], dtype="boolean"))
    assert (metrics.threshold, metrics.sensitivity, metrics.specificity, metrics.unscored) == (0.5, 0.5, 1, 1)
    with pytest.raises(cdsift.UsageError, match="finite"):
        cdsift.evaluate([1, 0], [1, 0], threshold=math.nan)
