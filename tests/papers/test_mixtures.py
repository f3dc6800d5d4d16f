import numpy as np
from scipy.stats import multivariate_normal

from cdsift.papers.ar.mixtures import Mixtures, MixtureSettings


def test_bic_finds_the_components_and_the_score_is_the_log_density_ratio():
    generator = np.random.default_rng(0)
    features, is_positive = generator.normal(size=(1200, 2)) * (1, 50), np.arange(1200) < 800
    features[:800, 0] += np.where(np.arange(800) % 2, 6, -6)
    fitted = Mixtures.fit(features, is_positive, MixtureSettings())
    assert (fitted.positive_components, len(fitted.shares)) == (2, 3)

    parts = zip(fitted.shares, fitted.means, fitted.whiteners, strict=True)
    densities = [
        share * multivariate_normal(mean, np.linalg.inv(root @ root.T)).pdf(features)
        for share, mean, root in parts
    ]
    np.testing.assert_allclose(
        fitted.decide(features), np.log((densities[0] + densities[1]) / densities[2]), atol=1e-6
    )
