"""Fit a network with scikit-learn, a round of examples at a time."""

import warnings
from collections.abc import Sequence

import numpy as np

from cdsift.calling.constants import DEFAULTS
from cdsift.calling.network import Network
from cdsift.calling.networks import OUTPUTS
from cdsift.core.arrays import Floats, Ints

_ROWS_A_STEP = 512
_FEWEST_STEPS_A_ROUND = 50
_PENALTY = 0.015
"""On the squares of the weights."""
_LEAST_SPREAD = 0.2
_HIGHEST_LEARNING_RATE = 0.003

Examples = tuple[Floats, Ints]
"""A network's inputs, and the right output for each row of them."""


class Learner:
    """A network in training."""

    def __init__(self, hidden_layers: tuple[int, ...], seed: int) -> None:
        from sklearn.neural_network import MLPClassifier

        self._random = np.random.default_rng(seed)
        self._classifier = MLPClassifier(
            hidden_layers, alpha=_PENALTY, max_iter=1, shuffle=False, warm_start=True, random_state=seed
        )
        self._scaling: tuple[Floats, Floats] | None = None

    def learn(self, parts: Sequence[Examples], done: float) -> None:
        """Learn from a round of examples. The steps shrink as the share of all training that is `done` grows."""
        from sklearn.exceptions import ConvergenceWarning

        columns = parts[0][0].shape[1]
        # scikit-learn wants every output in every round, so each gets one row of zeros.
        parts = [*parts, (np.zeros((OUTPUTS, columns), np.float32), np.arange(OUTPUTS))]
        places = self._random.permutation(sum(len(outputs) for _, outputs in parts))
        inputs = np.empty((len(places), columns), np.float32)
        outputs = np.empty(len(places), np.int64)
        for some_inputs, some_outputs in parts:
            own, places = np.split(places, [len(some_outputs)])
            inputs[own] = some_inputs
            outputs[own] = some_outputs
        if self._scaling is None:
            self._scaling = (
                inputs.mean(axis=0),
                inputs.std(axis=0) + _LEAST_SPREAD * DEFAULTS.units.input_steps,
            )
        inputs -= self._scaling[0]
        inputs /= self._scaling[1]
        self._classifier.set_params(
            learning_rate_init=_HIGHEST_LEARNING_RATE * (1 - done) ** 1.5,
            batch_size=min(_ROWS_A_STEP, len(outputs) // _FEWEST_STEPS_A_ROUND + 1),
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            self._classifier.fit(inputs, outputs)

    def network(self) -> Network:
        """Return the network as it stands. Its first layer takes over the standardising of the inputs."""
        assert self._scaling is not None
        mean, spread = (values.astype(float) / DEFAULTS.units.input_steps for values in self._scaling)
        weights = list(self._classifier.coefs_)
        biases = list(self._classifier.intercepts_)
        steps = DEFAULTS.units.weight_steps
        weights[0] = np.rint(weights[0] / spread[:, None] * steps) / steps
        biases[0] = biases[0] - mean @ weights[0]
        return Network.rounded(DEFAULTS.units, weights, biases)
