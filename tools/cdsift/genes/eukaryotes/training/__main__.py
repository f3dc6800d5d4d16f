"""Train the network, tune the decoder, and write the model."""

from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
import typer

from cdsift.genes.eukaryotes.model import BUNDLED, SETTINGS_FILE, EukaryoteModel, Network
from cdsift.genes.eukaryotes.training import tuning
from cdsift.genes.eukaryotes.training.corpus import read_corpus
from cdsift.genes.eukaryotes.training.descent import train_network
from cdsift.genes.eukaryotes.training.export import export_network


def main(
    data: Annotated[Path, typer.Argument(help="The folder of the sets that species.py names.", exists=True)],
    checkpoint: Annotated[Path, typer.Option(help="Where the training is saved, and resumed from.")],
    output: Annotated[Path, typer.Option(help="The folder for the model.", show_default=False)] = BUNDLED,
    steps: Annotated[int, typer.Option(min=1)] = 22_500,
    seed: int = 1,
) -> None:
    """Rebuild the model of eukaryotic genes on one core. Run the same command again to resume."""
    corpus = read_corpus(data, np.random.default_rng(seed))
    for step, region_loss, site_loss in train_network(corpus, steps, seed, checkpoint):
        typer.echo(f"step {step}: loss {region_loss:.4f} on regions and {site_loss:.4f} on sites", err=True)
    export_network(checkpoint, corpus, np.random.default_rng(seed), output)

    cases = list(tuning.read_cases(data, EukaryoteModel(tuning.FIRST_SETTINGS, Network(output))))
    *_, settings = tuning.tune(cases, np.random.default_rng(seed))
    (output / SETTINGS_FILE).write_bytes(msgspec.json.format(msgspec.json.encode(settings)) + b"\n")
    for case in cases:
        mcc, exon, gene = case.accuracy(case.fitted(settings), settings)
        typer.echo(f"{case.name}: MCC {mcc:.3f}, exon F1 {exon:.3f}, gene F1 {gene:.3f}", err=True)


if __name__ == "__main__":
    typer.run(main)
