"""Fit a network with scikit-learn."""

import warnings

import numpy as np

from cdsift.calling.evidence import INPUTS, STEPS_A_UNIT
from cdsift.calling.network import Network
from cdsift.core import progress
from cdsift.core.arrays import Ints

_ROWS_A_ROUND = 200_000


def fit_network(
    inputs: Ints, outputs: Ints, hidden_layers: tuple[int, ...], penalty: float, epochs: int, seed: int
) -> Network:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    sample = inputs[:: 1 + len(inputs) // 30_000] / np.float64(STEPS_A_UNIT)
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + 0.1
    random = np.random.RandomState(seed)
    classifier = MLPClassifier(
        hidden_layers,
        alpha=penalty,
        batch_size=min(512, len(inputs)),
        max_iter=1,
        shuffle=False,
        warm_start=True,
        random_state=random,
    )
    # A part at a time, to lower the learning rate as it goes, and to hold little in floating point.
    parts = -(-len(inputs) // _ROWS_A_ROUND)
    rounds = (rows for _ in range(epochs) for rows in np.array_split(random.permutation(len(inputs)), parts))
    total, buffer = parts * epochs, np.empty((_ROWS_A_ROUND, INPUTS), np.float32)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        for done, rows in enumerate(progress.track(rounds, "Training", total)):
            part = buffer[: len(rows)]
            part[:] = inputs.take(rows, axis=0)
            part -= (mean * STEPS_A_UNIT).astype(np.float32)
            part /= (spread * STEPS_A_UNIT).astype(np.float32)
            rate = 0.004 * (1 - (done + 0.7) / total) ** 1.5
            classifier.set_params(learning_rate_init=rate).fit(part, outputs[rows])
    weights, biases = list(classifier.coefs_), list(classifier.intercepts_)
    weights[0] = weights[0] / spread[:, None]
    biases[0] = biases[0] - mean @ weights[0]
    return Network.rounded(weights, biases)
