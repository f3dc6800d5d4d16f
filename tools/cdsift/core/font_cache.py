"""Keep matplotlib's cache of fonts from slowing a job or printing warnings.

The image holds the list of fonts ready, in PREBUILT (see containers/precompile.py).
"""

import atexit
import logging
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

PREBUILT = Path(__file__).with_name("prebuilt_fonts")


def prepare() -> None:
    """Set matplotlib up for an executable. Call this before anything imports matplotlib."""
    # It works without a home or with a full disk, but says so at length.
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    if not PREBUILT.is_dir():
        return
    # It ignores a folder that it cannot write to, so it gets a copy.
    with suppress(OSError):
        folder = tempfile.mkdtemp(prefix="cdsift-fonts-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        for file in PREBUILT.iterdir():
            shutil.copyfile(file, Path(folder, file.name))
        os.environ["MPLCONFIGDIR"] = folder
