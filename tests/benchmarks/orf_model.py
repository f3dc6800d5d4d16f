"""Train the bundled ORF model; or, given the name of a fold, one that leaves that fold out."""

import sys

from cdsift.calling.orfs.model import BUNDLED, OrfModel
from tests.benchmarks.common import work_folder
from tests.benchmarks.transcript_data import fold_of, training_sets


def train(path, left_out=None):
    from cdsift.genes.training.orf_model import train_orf_model

    sets = [[one for one in own if not left_out or fold_of(one) != left_out] for own in training_sets()]
    model = train_orf_model(*sets, seed=1)
    with path.open("wb") as stream:
        model.write(stream)


def model_without(fold):
    path = work_folder("transcripts") / f"without_{fold}.npz"
    if not path.exists():
        train(path, fold)
    return OrfModel.read(path)


if __name__ == "__main__":
    model_without(sys.argv[1]) if sys.argv[1:] else train(BUNDLED)
