"""The sample sheet: a species, its genome and its annotation on each row."""

from dataclasses import dataclass
from pathlib import Path

from cdsift.core.errors import InputError
from cdsift.formats.inputs import path_beside
from cdsift.formats.table_reader import read_table


@dataclass(frozen=True)
class Sample:
    species: str
    genome: Path
    annotation: Path


def read_sample_sheet(path: Path) -> list[Sample]:
    """The sheet's rows. Relative paths start from its folder.

    Raises InputError for an empty cell, a file that does not exist, or a species that is listed twice.
    """
    table = read_table(path)
    columns = {name: table.require(name) for name in ("species", "genome", "annotation")}
    samples: dict[str, Sample] = {}
    for line, *cells in zip(table.lines, *columns.values(), strict=True):
        for name, cell in zip(columns, cells, strict=True):
            if not cell:
                raise InputError(f"the {name} is missing", path, line)
        species = cells[0]
        files = [path_beside(path, cell) for cell in cells[1:]]
        for file in files:
            if not file.is_file():
                raise InputError(f"there is no file {file}", path, line)
        if species.lower() in samples:
            raise InputError(
                f"the species {species!r} is listed twice; give each row its own name", path, line
            )
        samples[species.lower()] = Sample(species, *files)
    if not samples:
        raise InputError("the sample sheet lists no species", path)
    return list(samples.values())
