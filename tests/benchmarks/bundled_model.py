"""Rebuild the bundled model of coding-score from all the data."""

from threadpoolctl import threadpool_limits

import cdsift
from cdsift.calling.training.train import FrameSettings, train_frame_model
from cdsift.models.registry import BUNDLED
from tests.benchmarks import frame_data
from tests.benchmarks.common import work_folder
from tests.benchmarks.frame_data import TEST, TRAINING, VALIDATION

SETTINGS = FrameSettings(examples=2_400_000, epochs=10, seed=frame_data.SEED)


def train(output, parts, settings=SETTINGS):
    with threadpool_limits(1):
        model = train_frame_model(
            frame_data.genomes(*parts),
            settings,
            "bundled",
            proteins=frame_data.proteins(*parts),
        )
    cdsift.save_model(model, output)


def without_test_genera():
    """The model that is measured. It is kept between runs."""
    path = work_folder("frame") / "without-test.json"
    if not path.exists():
        train(path, (TRAINING, VALIDATION))
    return path


if __name__ == "__main__":
    train(BUNDLED, (TRAINING, VALIDATION, TEST))
