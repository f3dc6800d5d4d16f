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
