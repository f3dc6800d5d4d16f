"""The sample sheet: a species, its genome and its annotation on each row."""

from dataclasses import dataclass
from pathlib import Path

from cdsift.core.errors import InputError
from cdsift.formats.table_reader import read_table


@dataclass(frozen=True)
class Sample:
    species: str
    genome: Path
    annotation: Path


def read_sample_sheet(path: Path) -> list[Sample]:
    """Relative paths start from the sheet's folder."""
    table = read_table(path)
    columns = {name: table.require(name) for name in ("species", "genome", "annotation")}
    samples: dict[str, Sample] = {}
    for line, *cells in zip(table.lines, *columns.values(), strict=True):
        for name, cell in zip(columns, cells, strict=True):
            if not cell:
                raise InputError(f"the {name} is missing", path, line)
        species, files = cells[0], [path.parent / Path(cell).expanduser() for cell in cells[1:]]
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
