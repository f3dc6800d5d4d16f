import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import recall_score, roc_auc_score

from cdsift.evaluation.metrics import Roc, m_value, measure

some_scores = st.lists(st.integers(-4, 4), min_size=2, max_size=30)


@given(some_scores, some_scores)
def test_metrics_agree_with_scikit_learn_and_with_pair_counting(positives, negatives):
    scores = np.array(positives + negatives, float)
    truth = np.arange(len(scores)) < len(positives)
    metrics = measure(scores, truth)
    assert metrics.auc == pytest.approx(roc_auc_score(truth, scores))
    assert metrics.sensitivity == pytest.approx(recall_score(truth, scores > 0))
    assert metrics.specificity == pytest.approx(recall_score(~truth, scores <= 0))
    assert 0 <= metrics.auc_low <= metrics.auc + 1e-12 <= metrics.auc_high + 2e-12 <= 1 + 3e-12

    wins = (np.sign(np.subtract.outer(positives, negatives)) + 1) / 2
    variance = sum(wins.mean(axis=axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
    assert Roc.of(scores, truth).auc()[1] == pytest.approx(variance)

    best = max(measure(scores, truth, threshold).m_value for threshold in range(-5, 5))
    assert measure(scores, truth, metrics.cutoff).m_value == pytest.approx(best)


def test_the_interval_covers_the_true_auc_as_often_as_it_claims():
    generator, truth = np.random.default_rng(0), np.arange(200) < 60
    found = [measure(generator.normal(size=200) + truth * 1.8124, truth) for _ in range(500)]  # true AUC: 0.9
    assert 0.92 < np.mean([one.auc_low < 0.9 < one.auc_high for one in found]) < 0.98


def test_m_matches_a_row_of_shepard_et_al():
    assert m_value(0.960, 0.947) == pytest.approx(0.953, abs=5e-4)
