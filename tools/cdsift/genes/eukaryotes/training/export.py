"""Write a trained network in the form that ONNX Runtime reads."""

from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from cdsift.core.genetic_code import STANDARD
from cdsift.genes.eukaryotes import alphabet
from cdsift.genes.eukaryotes.model import EMBEDDINGS_FILE, NETWORK_FILE
from cdsift.genes.eukaryotes.training.architecture import GeneNetwork
from cdsift.genes.eukaryotes.training.corpus import Corpus
from cdsift.genes.eukaryotes.training.quantisation import OPSET, Bytewise, quantised_graph
from cdsift.genes.eukaryotes.training.windows import WindowSettings, draw_batch

_CALIBRATION = WindowSettings(count=96, code_shares=((STANDARD.number, 1.0),))
"""The windows that show what range of values each layer needs."""


class _Embedder(nn.Module):
    def __init__(self, network: GeneNetwork, first: Bytewise) -> None:
        super().__init__()
        self.network = network
        self.first = first

    def forward(self, codons: Tensor, amino_acids: Tensor) -> Tensor:
        values = self.network.embeddings(codons, amino_acids) / self.first.steps + self.first.zero
        return values.round().clamp(0, 255).to(torch.uint8)


@torch.no_grad()
def export_network(checkpoint: Path, corpus: Corpus, random: np.random.Generator, folder: Path) -> None:
    """Write two graphs: one that is run once for a genetic code, and one that is run on every tile."""
    network = GeneNetwork()
    network.load_state_dict(torch.load(checkpoint)["network"])
    network.eval()
    codons, amino_acids = map(torch.from_numpy, alphabet.word_parts(STANDARD))
    _, batch = draw_batch(corpus, _CALIBRATION, random)
    words = alphabet.words_of(alphabet.triplets_of(batch.bases.reshape(_CALIBRATION.count, -1)))
    vectors = network.embeddings(codons, amino_acids)[torch.from_numpy(words).long()]
    graph, first = quantised_graph(network, vectors.permute(0, 2, 1)[:, :, None])

    folder.mkdir(parents=True, exist_ok=True)
    onnx.save(graph, folder / NETWORK_FILE)
    # The newer exporter would write the paths of the source files into the graph.
    torch.onnx.export(
        _Embedder(network, first).eval(),
        (codons, amino_acids),
        folder / EMBEDDINGS_FILE,
        input_names=["codons", "amino_acids"],
        opset_version=OPSET,
        dynamo=False,
    )
