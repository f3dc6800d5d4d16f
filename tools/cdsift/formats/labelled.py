"""Labelled FASTA: `key=value` words after the id say what each record is and where it came from."""

import re
from dataclasses import dataclass
from typing import BinaryIO, NamedTuple
from urllib.parse import quote, unquote

from cdsift.core.arrays import Bytes
from cdsift.formats.records import id_of

CODING = "coding"
NONCODING = "noncoding"
INTRON = "intron"
UTR5 = "utr5"
UTR3 = "utr3"
CLASSES = (CODING, UTR5, UTR3, INTRON, NONCODING)
"""Of two classes, the earlier is the positive one unless the user says otherwise."""

_NEEDS_ESCAPE = re.compile(r"[\s%>]")
_LOCUS = re.compile(r"(.+):(\d+)-(\d+)\(([+-])\)")


class Locus(NamedTuple):
    """Zero-based and half-open in memory; one-based and inclusive as text."""

    sequence: str
    start: int
    end: int
    strand: str

    def __str__(self) -> str:
        return f"{self.sequence}:{self.start + 1}-{self.end}({self.strand})"

    @classmethod
    def parse(cls, text: str) -> "Locus | None":
        """From text such as "chrI:1-300(+)", or None if it is not of that form."""
        match = _LOCUS.fullmatch(text)
        return cls(match[1], int(match[2]) - 1, int(match[3]), match[4]) if match else None

    def part(self, start: int, end: int) -> "Locus":
        """The locus of bases `start` to `end`, counted along this locus's own strand."""
        if self.strand == "+":
            return Locus(self.sequence, self.start + start, self.start + end, "+")
        return Locus(self.sequence, self.end - end, self.end - start, "-")

    def flipped(self) -> "Locus":
        """The same bases on the other strand."""
        return self._replace(strand="-" if self.strand == "+" else "+")


@dataclass(slots=True)
class Label:
    """What a labelled record's header says. A plain header gives the id alone."""

    id: str
    class_name: str | None = None
    locus: str | None = None
    group: str | None = None
    phase: int | None = None
    """Bases before the first whole codon."""
    species: str | None = None
    sampling: str | None = None

    @classmethod
    def parse(cls, header: str) -> "Label":
        """From a header without its '>'. Words that it does not know are passed over."""
        if "=" not in header:
            return cls(id_of(header))
        words = {}
        for word in header.split()[1:]:
            key, _, value = word.partition("=")
            if value:
                words[key] = unquote(value) if "%" in value else value
        phase = words.get("phase")
        return cls(
            id_of(header),
            words.get("class"),
            words.get("locus"),
            words.get("group"),
            int(phase) if phase in ("0", "1", "2") else None,
            words.get("species"),
            words.get("sampling"),
        )

    def __str__(self) -> str:
        """The header, without its '>'."""
        # Spelt out, as a loop over the words makes gtf-to-parents a tenth slower.
        header = self.id
        if self.class_name:
            header += f" class={_escaped(self.class_name)}"
        if self.locus:
            header += f" locus={_escaped(self.locus)}"
        if self.group:
            header += f" group={_escaped(self.group)}"
        header += " phase=NA" if self.phase is None else f" phase={self.phase}"
        if self.species:
            header += f" species={_escaped(self.species)}"
        if self.sampling:
            header += f" sampling={_escaped(self.sampling)}"
        return header


def _escaped(value: str) -> str:
    if value.isprintable() and " " not in value and "%" not in value and ">" not in value:
        return value
    return _NEEDS_ESCAPE.sub(lambda match: quote(match[0]), value)


def write_record(stream: BinaryIO, header: Label | str, letters: bytes | memoryview | Bytes) -> None:
    """Write one FASTA record, with its letters on one line."""
    stream.write(f">{header}\n".encode())
    stream.write(letters)  # type: ignore[arg-type]  # NumPy declares its buffers only from Python 3.12
    stream.write(b"\n")
