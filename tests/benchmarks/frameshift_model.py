"""Train the bundled frameshift model; or, given `held-out`, one that leaves out the test folds."""

import sys

from cdsift.calling.frameshifts.model import BUNDLED, FrameshiftModel
from tests.benchmarks.common import work_folder
from tests.benchmarks.gene_data import all_genomes, fold_of

TEST_FOLDS = ("test1", "test2")


def train(path, left_out=()):
    from cdsift.genes.training.noise_judge import train_frameshift_model

    model = train_frameshift_model([one for one in all_genomes() if fold_of(one) not in left_out], seed=1)
    with path.open("wb") as stream:
        model.write(stream)


def held_out_model():
    path = work_folder("noisy") / "without_tests.npz"
    if not path.exists():
        train(path, TEST_FOLDS)
    return FrameshiftModel.read(path)


if __name__ == "__main__":
    held_out_model() if sys.argv[1:] else train(BUNDLED)
