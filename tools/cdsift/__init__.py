"""Tell protein-coding from non-coding DNA, and find genes, with no alignment, reading frame or related genome."""

import ast
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from cdsift.version import __version__ as __version__

if TYPE_CHECKING:
    from cdsift.api import *  # noqa: F403
else:
    # Running api.py would load scikit-learn and matplotlib into every tool. So it is only read, and each name
    # is imported when it is first used.
    _MODULE_OF = {
        alias.name: statement.module
        for statement in ast.parse(Path(__file__).with_name("api.py").read_bytes()).body
        if isinstance(statement, ast.ImportFrom)
        for alias in statement.names
    }
    __all__ = ["__version__", *_MODULE_OF]

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'cdsift' has no attribute {name!r}")
        return getattr(import_module(_MODULE_OF[name]), name)

    def __dir__() -> list[str]:
        return __all__
