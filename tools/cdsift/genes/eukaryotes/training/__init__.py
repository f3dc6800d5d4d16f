"""Rebuild the bundled model: `python -m cdsift.genes.eukaryotes.training --help`. It needs PyTorch and onnx."""
