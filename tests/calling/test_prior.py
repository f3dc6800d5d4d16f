"""The estimate of a sample's coding share. Its errors here are regression floors."""

import numpy as np
import pytest
from scipy.optimize import minimize_scalar

import cdsift
from cdsift.calling.prior import estimate_coding_share, likeliest_shares, score_histogram


def test_the_likeliest_share_agrees_with_a_general_optimiser():
    random = np.random.default_rng(0)
    scores = np.append(random.normal(4, 8**0.5, 3000), random.normal(-4, 8**0.5, 7000))
    best = minimize_scalar(lambda share: -np.log(share * np.exp(scores) + 1 - share).sum(), bounds=(0, 1))
    assert likeliest_shares(score_histogram(scores)[None])[0] == pytest.approx(best.x, abs=0.002)


def test_histograms_of_batches_add_up_and_skip_missing_scores():
    scores = np.array([-300, np.nan, 0.1, 7, 300])
    assert np.array_equal(score_histogram(scores[:2]) + score_histogram(scores[2:]), score_histogram(scores))
    assert score_histogram(scores).sum() == 4
    assert np.isnan(estimate_coding_share(score_histogram(scores[1:2])))


@pytest.mark.parametrize("share", [0.02, 0.5, 0.9])
def test_the_share_of_real_reads_is_estimated(parents, share):
    drawn = cdsift.fragments(parents, 150, 1000, contiguous=True)
    scores = cdsift.score(drawn.sequences).score
    is_coding = np.array(drawn.classes) == "coding"
    coding = round(5000 * share)
    sample = np.append(np.resize(scores[is_coding], coding), np.resize(scores[~is_coding], 5000 - coding))
    assert estimate_coding_share(score_histogram(sample)) == pytest.approx(share, abs=0.06)
