import numpy as np
import pandas as pd
import pytest
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import cdsift
from tests.builders import EXAMPLE, random_dna
from tests.shared_data import read_tsv


def test_the_api_gives_what_the_tools_give(yeast):
    parents = cdsift.parents(EXAMPLE / "yeast.fa.gz", EXAMPLE / "yeast.gff3.gz", species="S. cerevisiae")
    fragments = cdsift.fragments(parents, length=150, count=800)
    assert fragments == cdsift.read_sequences(yeast / "fragments.fa")
    trained = cdsift.train(fragments, profile="eami", max_lag=6)
    np.testing.assert_allclose(
        trained.scores, [float(row["score"]) for row in read_tsv(yeast / "cv.tsv")], atol=0.01
    )


def test_the_transformer_works_in_a_grid_search(yeast):
    fragments = cdsift.read_sequences(yeast / "fragments.fa")
    pipeline = make_pipeline(cdsift.ProfileTransformer(max_lag=2), StandardScaler(), LogisticRegression())
    search = GridSearchCV(pipeline, {"profiletransformer__profile": ["ami", "eami"]}, cv=2)
    search.fit(fragments.sequences, fragments.classes)
    assert search.best_estimator_[0].get_feature_names_out()[1] == "eami_k1_AC"


def test_bad_arguments_raise_typed_errors():
    with pytest.raises(cdsift.InputError, match="in a list"):
        cdsift.profiles("ACGT")
    with pytest.raises(cdsift.InputError, match=r"protein.*in sequence 2"):
        cdsift.profiles(["ACGT", "MEEP"])
    with pytest.raises(cdsift.UsageError, match="lag"):
        cdsift.profiles(["ACGT"], min_lag=5, max_lag=4)


@pytest.fixture
def own():
    """Ten random sequences in each class."""
    texts = ["".join(row) for row in np.random.default_rng(1).choice(list("ACGT"), (20, 90))]
    return cdsift.Labelled.of(texts[:10], texts[10:])


def test_one_class_needs_no_list(own):
    parents = cdsift.parents(EXAMPLE / "yeast.fa.gz", EXAMPLE / "yeast.gff3.gz", classes="coding")
    assert set(parents.classes) == {"coding"}
    assert cdsift.fragments(own, length=50, count=3, classes="noncoding").classes == ["noncoding"] * 3
    assert cdsift.whole_segments(own, count=3, classes="noncoding").classes == ["noncoding"] * 3


def test_one_name_of_a_table_is_not_taken_for_its_letters(own, tmp_path):
    table = own.to_dataframe()[["class"]].rename(columns={"class": "label"}).assign(score=range(20))
    report = cdsift.write_report(table, tmp_path, names="mine")
    assert report.to_dataframe()["model"].tolist() == ["mine"]


@pytest.mark.parametrize(
    "call",
    [
        lambda model, folder: cdsift.score(["ACGT"], model),
        lambda model, folder: cdsift.profile_ar(["ACGT"], model=model),
        lambda model, folder: cdsift.save_model(model, folder / "model.json"),
    ],
)
def test_what_is_given_in_place_of_a_model_is_refused_with_advice(call, own, tmp_path):
    with pytest.raises(cdsift.UsageError, match=r"not str.*load_model"):
        call("model.json", tmp_path)
    with pytest.raises(cdsift.UsageError, match=r"not CrossValidation.*`\.model`"):
        call(cdsift.bamm_train(own, ["gt"], order=1, folds=2), tmp_path)


def test_what_is_given_in_place_of_sequences_is_refused_with_advice(own):
    with pytest.raises(cdsift.InputError, match=r"not Labelled.*`\.sequences`"):
        cdsift.score(own)
    with pytest.raises(cdsift.InputError, match="read_sequences"):
        cdsift.score("reads.fa")


@pytest.mark.parametrize("call", [cdsift.fragments, cdsift.whole_segments, cdsift.train, cdsift.bamm_search])
def test_a_seed_out_of_range_is_refused(call, own):
    with pytest.raises(cdsift.UsageError, match="seed must be between 0 and"):
        call(own, seed=-1)


def test_a_labelled_file_stands_for_its_records(yeast, tmp_path):
    path = str(yeast / "fragments.fa")
    labelled = cdsift.read_sequences(path)
    assert cdsift.fragments(path, 50, 20) == cdsift.fragments(labelled, 50, 20)
    assert cdsift.whole_segments(path, 20, frame=0) == cdsift.whole_segments(labelled, 20, frame="0")
    trained = cdsift.bamm_train(path, "mm1")
    np.testing.assert_array_equal(trained.scores, cdsift.bamm_train(labelled, "mm1").scores)
    (result,) = cdsift.write_report([trained], tmp_path / "report").results
    assert result.metrics.auc == pytest.approx(
        cdsift.evaluate(trained.scores, labelled.classes).auc, abs=1e-3
    )
    (tmp_path / "few.fa").write_text(">a class=noncoding\nACGTACGT\n")
    with pytest.raises(cdsift.InputError, match="coding"):
        cdsift.train_frame(str(tmp_path / "few.fa"))


def test_arguments_of_the_wrong_kind_are_usage_errors(tmp_path):
    with pytest.raises(cdsift.UsageError, match=r"Labelled\.of"):
        cdsift.bamm_train(["ACGT"], "mm1")
    with pytest.raises(cdsift.UsageError, match="frame"):
        cdsift.whole_segments(cdsift.Labelled.of(["ACGT"], ["ACGT"]), frame=3)
    with pytest.raises(cdsift.UsageError, match="each table"):
        cdsift.write_report([0.5], tmp_path)
    with pytest.raises(cdsift.UsageError, match="folder"):
        cdsift.save_model(cdsift.load_model(), f"{tmp_path}/new/")


def records_of(texts):
    return (SeqRecord(Seq(text), name) for name, text in texts.items())


@pytest.mark.parametrize("kind", [dict, pd.Series, records_of])
def test_results_keep_the_ids(kind):
    texts = {"b": random_dna(90), "a": random_dna(120)}
    assert list(cdsift.score(kind(texts)).to_dataframe().index) == ["b", "a"]
    assert list(cdsift.profile_eami(kind(texts)).to_dataframe()["id"]) == ["b", "a"]


@pytest.mark.parametrize("call", [cdsift.profile_eami, cdsift.profile_ar])
def test_profiles_join_the_table_that_they_came_from(call):
    table = pd.DataFrame({"sequence": [random_dna(90), random_dna(120)]}, index=[7, 0])
    assert list(table.join(call(table["sequence"]).to_dataframe())["length"]) == [90, 120]
