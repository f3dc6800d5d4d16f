"""DNA in memory: the alphabet, and many sequences in one array."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from cdsift.core.arrays import Bytes, Ints, Mask, expand
from cdsift.core.errors import InputError

BASES = "ACGT"
UNKNOWN = 4
"""The code of every letter but A, C, G and T, which are 0 to 3. A base's complement is 3 minus its code."""

Strand = Literal["both", "forward"]

WHITE_SPACE = b"\n\r \t"
NOT_DNA = 0
GAP = ord("-")
"""An alignment's gap, which may also be given as ".". Where it is not taken out, it counts as an unknown base."""


def _table(sources: bytes, targets: bytes, default: int) -> bytes:
    """A table for `bytes.translate`."""
    mapping = dict(zip(sources, targets, strict=True))
    return bytes(mapping.get(byte, default) for byte in range(256))


_IUPAC = b"ACGTRYKMBVDHSWN"
# X is a masked base.
_NORMAL = _table(_IUPAC + _IUPAC.lower() + b"UuXx.-", _IUPAC + _IUPAC + b"TTNN--", NOT_DNA)
_CASE_BIT = ord("a") - ord("A")
_NORMAL_WITH_CASE = bytes(
    ord(chr(letter).lower()) if chr(byte).islower() else letter for byte, letter in enumerate(_NORMAL)
)
_COMPLEMENT = _table(_IUPAC + b"-", b"TGCAYRMKVBHDSWN-", ord("N"))
_CODES = _table(BASES.encode(), bytes(range(4)), UNKNOWN)


def normalise(text: bytes, keep_case: bool = False) -> bytes:
    """DNA with no white space, in upper case unless `keep_case`. Any other character becomes NOT_DNA."""
    for space in WHITE_SPACE:  # four replaces and a plain translate beat one translate that deletes
        text = text.replace(bytes([space]), b"")
    return text.translate(_NORMAL_WITH_CASE if keep_case else _NORMAL)


def find_foreign(text: bytes) -> int:
    """The position of the first character that is neither DNA nor white space, or -1."""
    return text.translate(bytes.maketrans(WHITE_SPACE, b"NNNN")).translate(_NORMAL).find(NOT_DNA)


def describe_foreign(byte: int) -> str:
    """The cause to give for a character that is not DNA."""
    character = chr(byte)
    if character == ">":
        return "'>' inside a sequence line; two files may have been joined with no line break between them"
    if character.upper() in "EFIJLOPQZ*":
        return f"{character!r} is not a DNA letter; this looks like protein sequence"
    return f"{character!a} is not a DNA letter"


def reverse_complement(letters: bytes) -> bytes:
    """The other strand of normalised letters, read from its own start."""
    return letters.translate(_COMPLEMENT)[::-1]


def cut(letters: Bytes, start: int, end: int) -> bytes:
    """The letters of a span. One that ends past the last goes on from the first, as on a circle."""
    return (
        letters.take(range(start, end), mode="wrap") if end > len(letters) else letters[start:end]
    ).tobytes()


def encode(letters: Bytes) -> Bytes:
    """Codes 0 to 3 for A, C, G and T, and UNKNOWN for the rest."""
    return np.frombuffer(letters.tobytes().translate(_CODES), np.uint8)


def is_unknown(letters: Bytes) -> Mask:
    """Which letters are not A, C, G or T."""
    unknown = np.ones(len(letters), bool)
    for base in BASES.encode():
        unknown &= letters != base
    return unknown


def _as_bytes(item: Any) -> bytes | None:
    """The letters of one sequence, or None if `item` is no sequence.

    Biopython's and pandas' types are known by what they offer, as importing either would slow every job.
    """
    if isinstance(item, str):
        return item.encode(errors="replace")
    if item is None or type(item).__name__ == "NAType":
        return b""
    if isinstance(item, float | np.floating):
        return b"" if np.isnan(item) else None
    if hasattr(item, "letter_annotations"):  # a SeqRecord
        return _as_bytes(item.seq)
    if isinstance(item, bytes | bytearray) or hasattr(item, "reverse_complement_rna"):
        try:
            return bytes(item)
        except ValueError:  # a Seq that has a length but no letters, as in a GenBank CONTIG record
            return b"N" * len(item)
    return None


@dataclass(frozen=True, eq=False)
class Sequences:
    """Spans of one array of normalised letters. Spans may overlap, so windows and subsets cost no copy."""

    letters: Bytes
    starts: Ints
    ends: Ints
    is_lower: Mask | None = None
    """Which of `letters` were given in lower case, as soft-masked repeats are. None unless it was asked for."""

    @classmethod
    def joined(
        cls, letters: bytes | bytearray | Bytes, lengths: Ints, keep_case: bool = False
    ) -> "Sequences":
        """Sequences that lie end to end, as `normalise` returns them with the same `keep_case`."""
        array = letters if isinstance(letters, np.ndarray) else np.frombuffer(letters, np.uint8)
        ends = np.cumsum(lengths, dtype=np.int64)
        if keep_case:
            is_lower = array >= ord("a")
            letters = is_lower * np.uint8(_CASE_BIT)
            return cls(np.subtract(array, letters, out=letters), ends - lengths, ends, is_lower)
        return cls(array, ends - lengths, ends)

    @classmethod
    def of(cls, items: "SequencesLike", keep_case: bool = False) -> "Sequences":
        """Sequences from what Python users hold.

        Takes a list, a pandas column or any other iterable of strings, bytes, or Biopython's Seq or SeqRecord;
        of a dictionary, its values. A missing value (None, NaN, pandas' NA) becomes an empty sequence, so that
        results keep a row for it. With `keep_case`, the result has `is_lower`.

        Raises InputError for anything else, or for a letter that is not DNA.
        """
        if isinstance(items, Sequences):
            return items
        if hasattr(items, "columns"):
            raise InputError("expected a list of sequences, not a whole table; pass its column of sequences")
        if hasattr(items, "labels") and not isinstance(items, Iterable):
            raise InputError(
                f"expected a list of sequences, not {type(items).__name__}; pass its `.sequences`"
            )
        if _as_bytes(items) is not None or not isinstance(items, Iterable):
            raise InputError(
                "expected a list of sequences; put a single sequence in a list, or open a file with read_sequences"
            )
        texts = []
        for number, item in enumerate(items.values() if isinstance(items, Mapping) else items, 1):
            text = _as_bytes(item)
            if text is None:
                raise InputError(f"expected text, but sequence {number} is of type {type(item).__name__}")
            texts.append(text)
        letters = normalise(b"".join(texts), keep_case)
        if NOT_DNA in letters:
            for number, text in enumerate(texts, 1):
                if (position := find_foreign(text)) >= 0:
                    raise InputError(f"{describe_foreign(text[position])} (in sequence {number})")
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        if len(letters) < lengths.sum():  # white space was dropped
            lengths[:] = [len(normalise(text)) for text in texts]
        return cls.joined(letters, lengths, keep_case)

    @property
    def lengths(self) -> Ints:
        return self.ends - self.starts

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: slice | Ints | Mask) -> "Sequences":
        return Sequences(self.letters, self.starts[rows], self.ends[rows], self.is_lower)

    def __iter__(self) -> Iterator[Bytes]:
        for start, end in zip(self.starts.tolist(), self.ends.tolist(), strict=True):
            yield self.letters[start:end]

    def trimmed(self) -> "Sequences":
        """The same sequences, without the letters before the first and after the last."""
        first = self.starts.min() if len(self) else 0
        kept = slice(first, self.ends.max(initial=0))
        is_lower = None if self.is_lower is None else self.is_lower[kept]
        return Sequences(self.letters[kept], self.starts - first, self.ends - first, is_lower)

    def packed(self) -> "Sequences":
        """The same sequences end to end, which is a copy unless they lie so already."""
        if np.array_equal(self.starts[1:], self.ends[:-1]):
            return self.trimmed()
        letters = np.concatenate([self.letters[:0], *self.with_case()])
        return Sequences.joined(letters, self.lengths, keep_case=self.is_lower is not None)

    def with_case(self) -> Iterator[Bytes]:
        """Each sequence's letters, in lower case where `is_lower` says so."""
        if self.is_lower is None:
            return iter(self)
        letters = self.letters | (self.is_lower * np.uint8(_CASE_BIT))
        return iter(Sequences(letters, self.starts, self.ends))

    def reverse_complement(self) -> "Sequences":
        """Each sequence's reverse complement, in the same order."""
        letters = np.frombuffer(reverse_complement(self.letters.tobytes()), np.uint8)
        is_lower = None if self.is_lower is None else self.is_lower[::-1]
        return Sequences(letters, len(letters) - self.ends, len(letters) - self.starts, is_lower)

    def chunks(self, size: int, overlap: int, reverse: bool = False) -> "Iterator[tuple[Ints, Sequences]]":
        """All the sequences, a few times `size` letters at once, so that kernels work in bounded memory.

        A longer sequence comes in pieces that start `size` apart and run on for `overlap`. Each chunk comes
        with the row of each piece's sequence. With `reverse`, the pieces are those of the reverse complements.
        """
        rows, rank = expand((self.lengths + size - 1) // size)
        if reverse:
            ends = self.ends[rows] - rank * size
            starts = np.maximum(ends - size - overlap, self.starts[rows])
        else:
            starts = self.starts[rows] + rank * size
            ends = np.minimum(starts + size + overlap, self.ends[rows])
        for pieces in np.split(np.arange(len(rows)), np.flatnonzero(np.diff(starts // size)) + 1):
            if len(pieces):
                chunk = Sequences(self.letters, starts[pieces], ends[pieces], self.is_lower).trimmed()
                yield rows[pieces], chunk.reverse_complement() if reverse else chunk

    def texts(self) -> list[str]:
        """The sequences as strings."""
        own = self.trimmed()
        text = own.letters.tobytes().decode("latin-1")
        return [text[start:end] for start, end in zip(own.starts.tolist(), own.ends.tolist(), strict=True)]


SequencesLike = Sequences | Iterable[Any]
"""What `Sequences.of` takes."""


def with_ids(items: Any) -> tuple[Sequences, Any]:
    """Return `Sequences.of(items)`, and their ids: a pandas index, a dictionary's keys, records' ids, or None."""
    if isinstance(items, Iterator):
        items = list(items)
    sequences = Sequences.of(items)
    if hasattr(items, "iloc"):
        return sequences, items.index
    if isinstance(items, Mapping):
        return sequences, list(items)
    if not any(hasattr(item, "id") for item in items):
        return sequences, None
    return sequences, [getattr(item, "id", str(number)) for number, item in enumerate(items, 1)]
