"""Write a trained network in the form that ONNX Runtime reads."""

from pathlib import Path

import torch
from torch import Tensor, nn

from cdsift.core.genetic_code import STANDARD
from cdsift.genes.eukaryotes import alphabet
from cdsift.genes.eukaryotes.model import EMBEDDINGS_FILE, NETWORK_FILE
from cdsift.genes.eukaryotes.training.architecture import GeneNetwork


class _Embedder(nn.Module):
    def __init__(self, network: GeneNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, codons: Tensor, amino_acids: Tensor) -> Tensor:
        return self.network.embeddings(codons, amino_acids)


def export_network(checkpoint: Path, folder: Path) -> None:
    """Write two graphs: one that is run once for a genetic code, and one that is run on every tile."""
    network = GeneNetwork()
    network.load_state_dict(torch.load(checkpoint)["network"])
    network.eval()
    codons, amino_acids = map(torch.from_numpy, alphabet.word_parts(STANDARD))
    folder.mkdir(parents=True, exist_ok=True)
    # The newer exporter would write the paths of the source files into the graph.
    torch.onnx.export(
        _Embedder(network).eval(),
        (codons, amino_acids),
        folder / EMBEDDINGS_FILE,
        input_names=["codons", "amino_acids"],
        opset_version=17,
        dynamo=False,
    )
    torch.onnx.export(
        network,
        (
            torch.zeros((1, 2 * alphabet.STRIDE), dtype=torch.int32),
            network.embeddings(codons, amino_acids).detach(),
        ),
        folder / NETWORK_FILE,
        input_names=["words", "embeddings"],
        dynamic_axes={"words": {1: "positions"}},
        opset_version=17,
        dynamo=False,
    )
