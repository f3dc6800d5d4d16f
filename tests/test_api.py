import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import cdsift
from tests.builders import EXAMPLE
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
