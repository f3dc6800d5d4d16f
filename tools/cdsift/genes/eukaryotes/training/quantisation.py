"""Turn the trained network into one that computes in bytes, which is three times as fast.

ONNX Runtime's own quantiser goes back to floats for every rectifier, which takes a third longer.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from cdsift.genes.eukaryotes.alphabet import OUTPUT_COUNT, WORD_COUNT
from cdsift.genes.eukaryotes.training.architecture import LEVELS, GeneNetwork, Residual, UNet

OPSET = 17
_RUNTIME = "com.microsoft"
"""The domain of ONNX Runtime's own operators, which keep a position's channels together."""
_LARGEST_WEIGHT = 63
"""With more, the sums would overflow on processors that lack VNNI instructions."""
_CLIPPED_SHARE = 1e-5


@dataclass(frozen=True)
class Bytewise:
    """A layer's values as bytes. In each channel, a byte stands for `(byte - zero) * steps[channel]`."""

    name: str
    sample: Tensor
    """The true values on the calibration windows, by window, channel, 1 and position."""
    profile: Tensor
    """How large each channel is. Layers that are added must share it."""
    scale: float
    zero: int

    @classmethod
    def fitting(cls, name: str, sample: Tensor, profile: Tensor) -> "Bytewise":
        relative = (sample / profile[:, None, None]).numpy()
        low, high = np.quantile(relative, (_CLIPPED_SHARE, 1 - _CLIPPED_SHARE))
        scale = float(max(high, 0) - min(low, 0)) / 255
        return cls(name, sample, profile, scale, round(-min(low, 0) / scale))

    @property
    def steps(self) -> Tensor:
        return self.profile * self.scale


def _profile(level: UNet, values: Tensor) -> Tensor:
    """Each channel's largest values, where the level begins and where it ends."""
    both = torch.cat((values, level(values))).transpose(0, 1).flatten(1).abs().numpy()
    return torch.from_numpy(np.quantile(both, 1 - 10 * _CLIPPED_SHARE, axis=1)).float()


def _whole_weights(layer: nn.Conv2d, values: Bytewise) -> tuple[Tensor, Tensor]:
    """Return the layer's weights for these bytes, and what a unit of each output's sum stands for."""
    weights = layer.weight * values.steps[:, None, None]
    scales = weights.abs().amax(dim=(1, 2, 3)) / _LARGEST_WEIGHT
    return (weights / scales[:, None, None, None]).round().to(torch.int8), scales


class _Graph:
    """Follows the network layer by layer, with the calibration windows, and writes down each step."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Each input is the name of a value, or a constant. Return the name of the output."""
        names = []
        for given in inputs:
            if not isinstance(given, str):
                self.constants.append(numpy_helper.from_array(np.asarray(given), f"c{len(self.constants)}"))
            names.append(given if isinstance(given, str) else self.constants[-1].name)
        self.nodes.append(helper.make_node(operator, names, [f"v{len(self.nodes)}"], **attributes))
        return str(self.nodes[-1].output[0])

    def rectified(self, values: Bytewise) -> Bytewise:
        name = self.node("Clip", values.name, np.uint8(values.zero))
        return replace(values, name=name, sample=values.sample.relu())

    def convolved(self, layer: nn.Conv2d, values: Bytewise, profile: Tensor) -> Bytewise:
        """Apply the layer to rectified values."""
        assert layer.bias is not None
        result = Bytewise.fitting("", layer(values.sample), profile)
        weights, scales = _whole_weights(layer, values)
        name = self.node(
            "QLinearConv",
            *(values.name, np.float32(1), np.uint8(values.zero)),
            *(weights, scales / result.steps, np.int8(0)),
            *(np.float32(1), np.uint8(result.zero)),
            (layer.bias / scales).round().int(),
            domain=_RUNTIME,
            channels_last=1,
            dilations=layer.dilation,
            strides=layer.stride,
            pads=2 * tuple(layer.padding),
        )
        return replace(result, name=name)

    def added(self, first: Bytewise, second: Bytewise) -> Bytewise:
        result = Bytewise.fitting("", first.sample + second.sample, first.profile)
        parts = [(own.name, np.float32(own.scale), np.uint8(own.zero)) for own in (first, second, result)]
        return replace(
            result, name=self.node("QLinearAdd", *parts[0], *parts[1], *parts[2][1:], domain=_RUNTIME)
        )

    def residuals(self, layers: nn.Sequential, values: Bytewise) -> Bytewise:
        for layer in layers:
            assert isinstance(layer, Residual)
            values = self.added(
                values, self.convolved(layer.convolution, self.rectified(values), values.profile)
            )
        return values

    def level(self, level: UNet, values: Bytewise) -> Bytewise:
        values = self.residuals(level.before, values)
        if level.above is not None:
            rectified = self.rectified(values)
            pooled = self.convolved(
                level.pool, rectified, _profile(level.above, level.pool(rectified.sample))
            )
            above = self.rectified(self.level(level.above, pooled))
            profile = values.profile.repeat(level.spread.out_channels // level.channels)
            spread = self.convolved(level.spread, above, profile)
            name = self.node("Reshape", spread.name, np.array([1, 1, -1, level.channels]))
            context = replace(
                spread, name=name, sample=level.by_position(spread.sample), profile=values.profile
            )
            values = self.added(values, context)
        return self.residuals(level.after, values)


def quantised_graph(network: GeneNetwork, vectors: Tensor) -> tuple[onnx.ModelProto, Bytewise]:
    """Return the graph from words and their embeddings to logits, and how it wants those embeddings.

    `vectors` are the embeddings along some typical windows, by window, channel, 1 and position.
    """
    graph = _Graph()
    name = graph.node("Unsqueeze", graph.node("Gather", "embeddings", "words"), np.array([0]))
    first = Bytewise.fitting(name, vectors, _profile(network.body, vectors))
    last = graph.rectified(graph.level(network.body, first))
    weights, scales = _whole_weights(network.head, last)
    assert network.head.bias is not None
    logits = graph.node(
        "MatMulIntegerToFloat",
        graph.node("Squeeze", last.name, np.array([0])),
        *(weights.flatten(1).T, np.float32(1), scales, np.uint8(last.zero), np.int8(0)),
        network.head.bias.detach(),
        domain=_RUNTIME,
    )
    inputs = [
        helper.make_tensor_value_info("words", TensorProto.INT32, (1, "positions")),
        helper.make_tensor_value_info("embeddings", TensorProto.UINT8, (WORD_COUNT, LEVELS[0].channels)),
    ]
    output = helper.make_tensor_value_info(logits, TensorProto.FLOAT, (1, "positions", OUTPUT_COUNT))
    body = helper.make_graph(graph.nodes, "genes", inputs, [output], graph.constants)
    opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid(_RUNTIME, 1)]
    return helper.make_model(body, opset_imports=opsets, ir_version=8), first
