"""What coding-score writes besides its table: the genes, and the records sorted by their calls."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from cdsift.calling.gff import format_gff3
from cdsift.calling.proteins import coding_sequences_of, format_fasta, proteins_of
from cdsift.core.arrays import Mask
from cdsift.core.gene_columns import GeneColumns
from cdsift.formats.copies import RecordCopier, require_name_fits
from cdsift.formats.genes import GFF3_HEADER
from cdsift.formats.inputs import PathLike
from cdsift.formats.outputs import Outputs
from cdsift.formats.records import RecordFormat, Records
from cdsift.models.interface import POSITIVE, Scores

_GENE_FORMATS: dict[str, Callable[[Records, GeneColumns], bytes]] = {
    "proteins": lambda records, genes: format_fasta(records, genes, proteins_of(records.sequences, genes)),
    "cds": lambda records, genes: format_fasta(records, genes, coding_sequences_of(records.sequences, genes)),
    "gff": format_gff3,
}
_COPIES = ("kept", "kept_mates", "discarded", "discarded_mates")


@dataclass(frozen=True)
class Extracts:
    """The files to write. Each has the name of its option."""

    coding_fasta: PathLike | None = None
    proteins: PathLike | None = None
    cds: PathLike | None = None
    gff: PathLike | None = None
    kept: PathLike | None = None
    kept_mates: PathLike | None = None
    discarded: PathLike | None = None
    discarded_mates: PathLike | None = None

    @property
    def paths(self) -> dict[str, PathLike]:
        return {name: path for name, path in vars(self).items() if path}

    @property
    def needs_genes(self) -> bool:
        return bool(self.paths.keys() & _GENE_FORMATS)

    @property
    def needs_originals(self) -> bool:
        return bool(self.paths.keys() & _COPIES)


def _as_fasta(records: Records) -> list[bytes]:
    texts = records.sequences.texts()
    return [f">{header}\n{text}\n".encode() for header, text in zip(records.headers, texts, strict=True)]


class ExtractWriter:
    """The open files of some `Extracts`. `format` may run on any thread, and `write` takes its results in order."""

    def __init__(self, extracts: Extracts, outputs: Outputs, resources: ExitStack) -> None:
        self._files: dict[str, Any] = {}
        for name, path in extracts.paths.items():
            if name in _COPIES:
                self._files[name] = resources.enter_context(RecordCopier(path, outputs.open(path)))
                continue
            if name != "gff":
                require_name_fits(path, "FASTA", "which this option writes (--kept keeps the input's format)")
            self._files[name] = outputs.open(path)
        if extracts.gff:
            self._files["gff"].write(GFF3_HEADER)

    def begin(self, given: RecordFormat) -> None:
        """Take on the format of an input."""
        for name in self._files.keys() & _COPIES:
            self._files[name].begin(given)

    def _rows(self, name: str, records: Records, is_coding: Mask) -> Mask:
        is_second = np.zeros(len(records), bool) if records.is_second_mate is None else records.is_second_mate
        # Models that give no log odds call each mate alone.
        is_kept = is_coding | np.roll(is_coding & is_second, -1) | (np.roll(is_coding, 1) & is_second)
        kind = name.removesuffix("_mates")
        is_chosen = is_kept == (kind == "kept")
        return is_chosen & (is_second == (name != kind)) if f"{kind}_mates" in self._files else is_chosen

    def format(self, records: Records, scores: Scores) -> dict[str, Any]:
        """Return what one batch adds to each file."""
        is_coding = scores.call == POSITIVE
        contents: dict[str, Any] = {}
        for name in self._files:
            if name in _COPIES:
                originals = records.originals or _as_fasta(records)  # spliced transcripts have none
                contents[name] = list(compress(originals, self._rows(name, records, is_coding).tolist()))
            elif name in _GENE_FORMATS:
                assert scores.genes is not None
                contents[name] = _GENE_FORMATS[name](records, scores.genes)
            else:
                coding = Records(
                    list(compress(records.headers, is_coding.tolist())), records.sequences[is_coding]
                )
                contents[name] = b"".join(_as_fasta(coding))
        return contents

    def write(self, contents: dict[str, Any]) -> None:
        for name, content in contents.items():
            self._files[name].write(content)
