"""Labelled segments that can be read more than once, from a parents file or a user's plain files."""

from collections.abc import Iterator
from dataclasses import dataclass

from cdsift.core.arrays import Bytes
from cdsift.core.errors import InputError
from cdsift.formats.inputs import PathLike
from cdsift.formats.labelled import Label
from cdsift.formats.sequences import read_records


@dataclass
class LabelledFiles:
    """Yields each record's label and letters. Raises InputError for an empty file, or a record with no class."""

    files: list[tuple[PathLike, str | None]]
    """Each path, with the class of all its records, or None if their headers give it."""
    species: str | None = None

    def __iter__(self) -> Iterator[tuple[Label, Bytes]]:
        for path, class_name in self.files:
            is_empty = True
            for records in read_records(path):
                is_empty = False
                for header, letters in records:
                    label = Label.parse(header)
                    label.class_name = class_name or label.class_name
                    label.species = self.species or label.species
                    if label.class_name is None:
                        cause = f"record {label.id!r} has no class= word in its header"
                        raise InputError(
                            f"{cause}; make the file with gtf-to-parents or fragment-sampler", path
                        )
                    yield label, letters
            if is_empty:
                raise InputError(f"the file is empty: it has no {class_name or 'labelled'} sequences", path)
