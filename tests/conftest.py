import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from tests.builders import EXAMPLE
from tests.shared_data import DATA
from tests.shell import Shell

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


@pytest.fixture(scope="session")
def real_data():
    if not DATA.is_dir():
        pytest.skip(f"the real genomes are not in {DATA}")
    return DATA


@pytest.fixture
def shell(tmp_path):
    return Shell(tmp_path)


@pytest.fixture(scope="session")
def yeast(tmp_path_factory):
    """A folder with the bundled yeast chromosome taken through the tools."""
    shell = Shell(tmp_path_factory.mktemp("yeast"))
    files = EXAMPLE / "yeast.fa.gz", EXAMPLE / "yeast.gff3.gz"
    shell("gtf-to-parents", *files, "-o", "parents.fa", "--species", "S. cerevisiae")
    shell("fragment-sampler parents.fa -o fragments.fa --length 150 --count 800")
    shell("profile-eami fragments.fa -o profiles.tsv --profile eami --max-lag 6")
    shell("svm-train profiles.tsv -o model.json --scores cv.tsv")
    return shell.folder
