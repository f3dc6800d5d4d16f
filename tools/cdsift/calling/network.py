"""A small neural network whose arithmetic is exact.

Weights and activations lie on a binary grid, so every sum is exact in single precision. A result then does
not depend on the order of the sums, which varies with the batch and the processor.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cdsift.calling.evidence import INPUTS, STEPS_A_UNIT
from cdsift.core.arrays import Floats, Ints
from cdsift.core.compiled import LeanLoop
from cdsift.formats.model_file import Document, finite_array

_WEIGHT_STEPS = 512


@LeanLoop
def _activate(sums: Floats, biases: Floats) -> None:
    for row in range(len(sums)):
        for unit in range(len(biases)):
            sums[row, unit] = np.rint(max(sums[row, unit] + biases[unit], np.float32(0)))


@dataclass(frozen=True, eq=False)
class Network:
    weights: list[Ints]
    biases: list[Ints]

    @classmethod
    def rounded(cls, weights: list[Floats], biases: list[Floats]) -> "Network":
        def on_grid(layers: list[Floats], steps: int) -> list[Ints]:
            return [np.rint(layer * steps).astype(np.int64) for layer in layers]

        return cls(on_grid(weights, _WEIGHT_STEPS), on_grid(biases, STEPS_A_UNIT))

    @cached_property
    def _layers(self) -> list[tuple[Floats, Floats]]:
        pairs = zip(self.weights, self.biases, strict=True)
        return [
            ((weights / _WEIGHT_STEPS).astype(np.float32), biases.astype(np.float32))
            for weights, biases in pairs
        ]

    def logits(self, inputs: Floats) -> Floats:
        """Outputs by sequences."""
        *hidden, (last_weights, last_biases) = self._layers
        for weights, biases in hidden:
            inputs = inputs @ weights
            _activate.over(inputs.size // 4)(inputs, biases)
        return (last_weights.T @ inputs.T + last_biases[:, None]) / STEPS_A_UNIT

    @classmethod
    def from_document(cls, document: Document, outputs: int) -> "Network":
        network, width = cls([], []), INPUTS
        for weights, biases in zip(document["weights"], document["biases"], strict=True):
            network.weights.append(finite_array(weights, width, -1).astype(np.int64))
            width = network.weights[-1].shape[1]
            network.biases.append(finite_array(biases, width).astype(np.int64))
        if width != outputs:
            raise ValueError(f"the network has {width} outputs, not {outputs}")
        return network
