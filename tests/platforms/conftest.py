"""The real platforms. `make platforms` installs them."""

import os
import shutil
from pathlib import Path

import pytest

from tests.builders import TEST_DATA
from tests.platforms.image import build
from tests.platforms.support import IMAGE, run


@pytest.fixture(scope="session")
def image():
    build()
    return IMAGE


@pytest.fixture(scope="session")
def sif():
    """CDSIFT_TEST_SIF names one to use as it is, which saves a build while only wrappers change."""
    return Path(os.environ.get("CDSIFT_TEST_SIF") or build())


@pytest.fixture(scope="session")
def awkward_sheet(tmp_path_factory):
    """Two species, whose names and files would do harm in a shell that took them as code."""
    folder = tmp_path_factory.mktemp("sheet")
    species = {"""S. "cerevisiae" 5'$(touch pwned)""": "yeast", "-M. acétivorans `touch pwned`": "archaeon"}
    lines = ["Species\tGenome\tAnnotation", "\t\t"]
    for name, stem in species.items():
        files = [f"{stem} it's $(touch pwned).{extension}" for extension in ("fa.gz", "gff3")]
        for file in files:
            shutil.copy(TEST_DATA / f"{stem}.{file.partition('.')[2]}", folder / file)
        lines.append("\t".join(['"' + name.replace('"', '""') + '"', *files]))
    (folder / "samples.tsv").write_text("\ufeff" + "\r\n".join(lines), encoding="utf-8")
    return folder / "samples.tsv"


@pytest.fixture(scope="session")
def expected_metrics(awkward_sheet):
    """From `cdsift run`. Each platform must give the same bytes."""
    folder = awkward_sheet.parent
    settings = (
        "experiment: cross-species\nsamples: samples.tsv\nprofiles: eami\nlengths: 100\ncount: 300\nseed: 7\n"
    )
    (folder / "experiment.yaml").write_text(settings)
    run("cdsift", "run", folder / "experiment.yaml", "-o", folder / "expected")
    return (folder / "expected" / "metrics.tsv").read_bytes()
