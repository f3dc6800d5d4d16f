"""A small neural network whose arithmetic is exact.

Weights and activations lie on a binary grid, so every sum is exact in single precision. A result then does
not depend on the order of the sums, which varies with the batch and the processor.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cdsift.calling import network_kernels
from cdsift.calling.constants import Units
from cdsift.calling.frames import FRAMES
from cdsift.calling.tables import whole_numbers
from cdsift.core.arrays import Floats, Ints
from cdsift.formats.model_file import Document


@dataclass(frozen=True, eq=False)
class Network:
    """Fully connected layers with rectifiers between them."""

    units: Units
    weights: list[Ints]
    """For each layer, by its inputs by its outputs, in weight steps."""
    biases: list[Ints]
    """In input steps."""

    @classmethod
    def rounded(cls, units: Units, weights: list[Floats], biases: list[Floats]) -> "Network":
        """Return the nearest network that lies on the grid."""
        return cls(
            units,
            [np.rint(layer * units.weight_steps).astype(np.int64) for layer in weights],
            [np.rint(layer * units.input_steps).astype(np.int64) for layer in biases],
        )

    @cached_property
    def _layers(self) -> list[tuple[Floats, Floats]]:
        return [
            ((weights / self.units.weight_steps).astype(np.float32), biases.astype(np.float32))
            for weights, biases in zip(self.weights, self.biases, strict=True)
        ]

    def logits(self, inputs: Floats) -> Floats:
        """Return, by outputs by sequences, the logits of inputs that are by sequences by columns."""
        activations = inputs
        for weights, biases in self._layers[:-1]:
            activations = activations @ weights
            network_kernels.activate(activations, biases)
        weights, biases = self._layers[-1]
        return (weights.T @ activations.T + biases[:, None]) / self.units.input_steps

    def odds(self, inputs: Floats, references: Ints) -> Floats:
        """Return, by frames by sequences, the log odds against non-coding.

        The outputs must be the six frames, relative to each sequence's in `references`, and then non-coding.
        """
        logits = self.logits(inputs)
        odds = np.empty((FRAMES, len(inputs)), np.float32)
        network_kernels.odds_by_frames(logits, references, odds)
        return odds

    def to_document(self) -> Document:
        return {"weights": self.weights, "biases": self.biases}

    @classmethod
    def from_document(cls, units: Units, document: Document, inputs: int, outputs: int) -> "Network":
        """Raises KeyError, TypeError or ValueError if the document is damaged."""
        network = cls(units, [], [])
        width = inputs
        for weights, biases in zip(document["weights"], document["biases"], strict=True):
            network.weights.append(whole_numbers(weights, 32, width, -1))
            width = network.weights[-1].shape[1]
            network.biases.append(whole_numbers(biases, 32, width))
        if width != outputs:
            raise ValueError(f"the network has {width} outputs, not {outputs}")
        return network
