"""Train the bundled gene model; or, given the name of a fold, one that leaves that fold out."""

import sys

from cdsift.genes.model import BUNDLED, GeneModel
from tests.benchmarks.common import work_folder
from tests.benchmarks.gene_data import all_genomes, fold_of, ill_annotated_genomes


def train(path, left_out=None):
    from cdsift.genes.training.train import train_gene_model

    model = train_gene_model(
        [one for one in all_genomes() if not left_out or fold_of(one) != left_out],
        ill_annotated_genomes(),
        seed=1,
    )
    with path.open("wb") as stream:
        model.write(stream)


def model_without(fold):
    path = work_folder("genes") / f"without_{fold}.npz"
    if not path.exists():
        train(path, fold)
    return GeneModel.read(path)


if __name__ == "__main__":
    model_without(sys.argv[1]) if sys.argv[1:] else train(BUNDLED)
