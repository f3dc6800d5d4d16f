"""Choose and check the locus that a scan draws."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from cdsift.core import limits
from cdsift.core.arrays import Bytes
from cdsift.core.dna import Sequences
from cdsift.core.errors import InputError
from cdsift.core.gene import Gene
from cdsift.formats.inputs import PathLike
from cdsift.formats.records import id_of, says_circular
from cdsift.formats.sequences import read_genome
from cdsift.genes.regions import Regions
from cdsift.genes.windows import WindowScanner

_DEFAULT_BASES = 20_000
_NAMES_LISTED = 8


def _parse_locus(text: str) -> tuple[str, int, int]:
    match = re.fullmatch(r"(.+):([\d,]{1,20})-([\d,]{1,20})", text.strip())
    if not match:
        return text.strip(), 0, _DEFAULT_BASES
    start, end = (int("0" + number.replace(",", "")) for number in match.groups()[1:])
    limits.require_within("the length of the locus", end - start + 1, 2, limits.MAX_PLOTTED_BASES)
    return match[1], max(start - 1, 0), end


def _find_sequence(genome: PathLike, name: str) -> tuple[str, Bytes]:
    """Return the header and letters of the sequence of this name, or with no name the first that has any."""
    seen = []
    for header, letters in read_genome(genome):
        if id_of(header) == name or (not name and len(letters)):
            return header, letters
        seen.append(id_of(header))
    if not name or not seen:
        raise InputError("there is no sequence to plot", genome)
    names = ", ".join(islice(seen, _NAMES_LISTED))
    others = f" and {len(seen) - _NAMES_LISTED:,} more" if len(seen) > _NAMES_LISTED else ""
    raise InputError(f"there is no sequence {name} to plot; the names are {names}{others}", genome)


@dataclass(frozen=True)
class LocusPlot:
    name: str
    start: int
    end: int
    file_format: str
    annotated: Sequence[Gene] | None

    @classmethod
    def checked(
        cls, path: PathLike, locus: str | None, genome: PathLike, annotation: PathLike | None
    ) -> "LocusPlot":
        """Read as far as the locus, so that a wrong one is an error before the scan and not after it."""
        from cdsift.datasets.annotated_genes import PredictedGenes
        from cdsift.evaluation.plotting import image_format  # loads matplotlib

        file_format = image_format(path)
        name, start, end = _parse_locus(locus or "")
        header, letters = _find_sequence(genome, name)
        name = id_of(header)
        if start >= len(letters):
            raise InputError(
                f"the locus starts past the end of {name}, which has {len(letters):,} bases", genome
            )
        annotated = None
        if annotation:
            reader = PredictedGenes(annotation)
            if reader.unmatched and name not in reader.unmatched:
                known = ", ".join(islice(reader.unmatched, _NAMES_LISTED))
                raise InputError(f"the annotation has no gene on {name}; it names {known}", annotation)
            annotated = reader.pop(name, letters, says_circular(header))
        return cls(name, start, min(end, len(letters)), file_format, annotated)

    def draw(self, letters: Bytes, found: Sequence[Gene] | Regions, scanner: WindowScanner) -> bytes:
        """Return the picture of the windows' scores above what was `found` on the locus's sequence."""
        from cdsift.genes.locus_figure import draw_locus

        shown = Sequences(letters, np.array([self.start]), np.array([self.end]))
        scanned = scanner.scan(shown, smoothed=isinstance(found, Regions))
        cells = Regions.concatenated([cells for _, cells in scanned])
        middles = self.start + (cells.starts + cells.ends) / 2
        return draw_locus(
            self.name, self.start, self.end, middles, cells.scores, found, self.annotated, self.file_format
        )
