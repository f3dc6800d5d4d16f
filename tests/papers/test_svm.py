import json
import random

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from cdsift.papers.classifiers.svm import DEFAULT_COSTS
from tests.builders import fasta, parse_tsv, random_dna, row
from tests.shared_data import genome_files, read_tsv


def test_out_of_fold_scores_match_a_scikit_learn_pipeline(yeast):
    profiles, scores = read_tsv(yeast / "profiles.tsv"), read_tsv(yeast / "cv.tsv")
    features = np.array([[float(value) for name, value in one.items() if "_k" in name] for one in profiles])
    is_coding = np.array([one["label"] == "coding" for one in profiles])
    held_out = np.array([one["fold"] == "3" for one in scores])
    pipeline = make_pipeline(StandardScaler(), LinearSVC(C=DEFAULT_COSTS["linear"], class_weight="balanced"))
    expected = pipeline.fit(features[~held_out], is_coding[~held_out]).decision_function(features[held_out])
    np.testing.assert_allclose(
        np.array([float(one["score"]) for one in scores])[held_out], expected, atol=0.01
    )


def cross_validate(shell, genome, annotation):
    shell("gtf-to-parents -o parents.fa", genome, annotation)
    shell("fragment-sampler parents.fa -o fragments.fa")
    shell("profile-eami fragments.fa -o profiles.tsv --profile eami")
    shell("svm-train profiles.tsv -o model.json --scores cv.tsv")
    shell("roc-report cv.tsv -o report")
    return parse_tsv(shell.read("report/metrics.tsv"))[0]


def test_isoforms_of_random_dna_teach_nothing(shell):
    generator = random.Random(1)
    rows = "".join(
        row(
            "CDS",
            start + generator.randrange(9),
            start + 600,
            f'gene_id "g{start}.{n}"; transcript_id "t";',
            phase=0,
        )
        for start in range(0, 240_000, 1200)
        for n in range(12)
    )
    files = shell.write("genome.fa", fasta({"chr": random_dna(240_000)})), shell.write("genes.gtf", rows)
    assert float(cross_validate(shell, *files)["auc"]) == pytest.approx(0.5, abs=0.04)


def test_m_maripaludis_reaches_the_papers_accuracy(shell, real_data):
    """Newcomb and Sayood give 0.971; another draw of fragments may be 0.01 lower."""
    assert float(cross_validate(shell, *genome_files("m_maripaludis"))["auc"]) >= 0.96


def test_unequal_classes_keep_the_calls_balanced(shell, yeast):
    lines = (yeast / "profiles.tsv").read_text().splitlines(True)
    shell.write("few.tsv", "".join(lines[:801] + lines[801::6]))
    shell("svm-train few.tsv -o model.json --scores cv.tsv")
    rows = parse_tsv(shell.read("cv.tsv"))
    sensitivity = np.mean([float(one["score"]) > 0 for one in rows if one["label"] == "coding"])
    specificity = np.mean([float(one["score"]) < 0 for one in rows if one["label"] == "noncoding"])
    assert min(sensitivity, specificity) > 0.5  # unweighted, the small class would hardly ever be called


def test_tables_are_joined_on_id(shell, yeast):
    shell("profile-eami -o low.tsv --profile eami --max-lag 3", yeast / "fragments.fa")
    header, *lines = shell(
        "profile-eami -o - --profile eami --min-lag 4 --max-lag 6", yeast / "fragments.fa"
    ).splitlines(True)
    shell.write("high.tsv", header + "".join(reversed(lines)))
    shell("svm-train low.tsv high.tsv -o model.json --threads 2")
    assert shell.read("model.json") == (yeast / "model.json").read_text()
    shell.write("high.tsv", header + "".join(lines[1:]))
    assert "'coding_150_1', are in only one" in shell.fails("svm-train low.tsv high.tsv -o other.json")


def test_many_models_score_as_each_alone(shell, yeast):
    shell("svm-train -o centroid.json --classifier centroid", yeast / "profiles.tsv")
    models = {"svm": yeast / "model.json", "centroid": "centroid.json"}
    together = parse_tsv(
        shell(
            "coding-score -o - --model", models["svm"], "--model", models["centroid"], yeast / "fragments.fa"
        )
    )
    for name, path in models.items():
        alone = parse_tsv(shell("coding-score -o - --model", path, yeast / "fragments.fa"))
        for field in ("score", "call", "strand"):
            column = f"{field}:eami_lags1to6-{name}@S. cerevisiae"
            assert [one[column] for one in together] == [one[field] for one in alone]


def test_training_errors(shell, yeast):
    def train(lines):
        return shell.fails("svm-train -o m.json", shell.write("table.tsv", "".join(lines)))

    lines = (yeast / "profiles.tsv").read_text().splitlines(True)
    assert "only one class" in train(lines[:100])
    assert "fewer groups than the 5 folds" in train(lines[:803])
    assert "no labelled records" in train(lines[:1])
    assert "empty" in train([])
    assert "FASTA" in train([">a\nACGT\n"])


def test_unusable_models(shell, yeast):
    def score(content):
        return shell.fails(
            "coding-score -o out.tsv --model", shell.write("m.json", content), yeast / "fragments.fa"
        )

    text = (yeast / "model.json").read_text()
    assert "damaged" in score(text[:-100])
    assert "upgrade cdsift" in score(json.dumps({**json.loads(text), "format_version": 99}))
    assert "cannot compute from sequence: my_own" in score(text.replace("eami_k1_AA", "my_own"))
    assert "between 1 and 512" in score(text.replace("eami_k1_AA", "eami_k99999_AA"))
    assert "expected a cdsift model" in score(b"\x80\x04N.")  # a pickle
