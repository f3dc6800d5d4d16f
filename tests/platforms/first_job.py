"""Run in the image: a scan with a plot, and a load of every kernel. Prints what had to be made anew, as JSON."""

import json
import pkgutil
import sys
from importlib import import_module

import cdsift.cli.coding_scan
from cdsift.core.kernels import Kernel

# isort: split
from numba import config  # cdsift must be the first to import it, as in any job
from numba.core import event

# matplotlib reads AFM files only to make its list of fonts.
fonts = []
sys.addaudithook(
    lambda name, details: name == "open" and str(details[0]).endswith(".afm") and fonts.append(1)
)

with event.install_recorder("numba:compile") as compilations:
    cdsift.cli.coding_scan.app(sys.argv[1:], standalone_mode=False)
    names = [module.name for module in pkgutil.walk_packages(cdsift.__path__, "cdsift.")]
    modules = [import_module(name) for name in names if name.endswith("kernels")]
    kernels = [value for module in modules for value in vars(module).values() if isinstance(value, Kernel)]
    assert kernels
    for kernel in kernels:
        kernel.compiled()

compiled = sorted({one.data["dispatcher"].__name__ for _, one in compilations.buffer})
print(json.dumps({"processor": config.CPU_NAME, "compiled": compiled, "fonts read": len(fonts)}))
