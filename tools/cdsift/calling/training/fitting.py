"""Fit a network with scikit-learn."""

import math
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cdsift.calling.constants import VERSION_1
from cdsift.calling.network import Network
from cdsift.core import progress
from cdsift.core.arrays import Ints

_ROWS_A_ROUND = 200_000
"""The examples are shown a part at a time, to lower the learning rate as it goes and to hold little as floats."""
_ROWS_A_STEP = 512
_ROWS_FOR_SCALING = 30_000
_LEAST_SPREAD = 0.1
_HIGHEST_LEARNING_RATE = 0.004


@dataclass(frozen=True)
class Architecture:
    hidden_layers: tuple[int, ...]
    penalty: float
    """On the squares of the weights."""


def fit_network(inputs: Ints, outputs: Ints, architecture: Architecture, epochs: int, seed: int) -> Network:
    """Return a network trained to give each row of `inputs` its class in `outputs`."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    steps = VERSION_1.units.input_steps
    sample = inputs[:: 1 + len(inputs) // _ROWS_FOR_SCALING] / np.float64(steps)
    mean = sample.mean(axis=0)
    spread = sample.std(axis=0) + _LEAST_SPREAD
    random = np.random.RandomState(seed)
    classifier = MLPClassifier(
        architecture.hidden_layers,
        alpha=architecture.penalty,
        batch_size=min(_ROWS_A_STEP, len(inputs)),
        max_iter=1,
        shuffle=False,
        warm_start=True,
        random_state=random,
    )
    rounds_an_epoch = math.ceil(len(inputs) / _ROWS_A_ROUND)
    total = rounds_an_epoch * epochs

    def rounds() -> Iterator[Ints]:
        for _ in range(epochs):
            yield from np.array_split(random.permutation(len(inputs)), rounds_an_epoch)

    buffer = np.empty((_ROWS_A_ROUND, inputs.shape[1]), np.float32)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        for done, rows in enumerate(progress.track(rounds(), "Training", total)):
            standardised = buffer[: len(rows)]
            standardised[:] = inputs.take(rows, axis=0)
            standardised -= (mean * steps).astype(np.float32)
            standardised /= (spread * steps).astype(np.float32)
            rate = _HIGHEST_LEARNING_RATE * (1 - (done + 0.7) / total) ** 1.5
            classifier.set_params(learning_rate_init=rate).fit(standardised, outputs[rows])

    # The first layer takes over the standardising.
    weights = list(classifier.coefs_)
    biases = list(classifier.intercepts_)
    weights[0] = weights[0] / spread[:, None]
    biases[0] = biases[0] - mean @ weights[0]
    return Network.rounded(VERSION_1.units, weights, biases)
