"""DNA in memory: the alphabet, and many sequences in one array."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cdsift.core.arrays import Bytes, Ints, Mask, expand
from cdsift.core.errors import InputError

BASES = "ACGT"
UNKNOWN = 4
"""The code of every letter but A, C, G and T, which are 0 to 3. A base's complement is 3 minus its code."""

Strand = Literal["both", "forward"]

WHITE_SPACE = b"\n\r \t"
NOT_DNA = 0


def _table(sources: bytes, targets: bytes, default: int) -> bytes:
    mapping = dict(zip(sources, targets, strict=True))
    return bytes(mapping.get(byte, default) for byte in range(256))


_IUPAC = b"ACGTRYKMBVDHSWN"
# X is a masked base; "." and "-" are uncalled ones.
_NORMAL = _table(_IUPAC + _IUPAC.lower() + b"UuXx.-", _IUPAC + _IUPAC + b"TTNNNN", NOT_DNA)
_COMPLEMENT = _table(_IUPAC, b"TGCAYRMKVBHDSWN", ord("N"))
_CODES = _table(BASES.encode(), bytes(range(4)), UNKNOWN)


def normalise(text: bytes) -> bytes:
    """Upper-case DNA with no white space. Any other character becomes NOT_DNA."""
    for space in WHITE_SPACE:  # four replaces and a plain translate beat one translate that deletes
        text = text.replace(bytes([space]), b"")
    return text.translate(_NORMAL)


def find_foreign(text: bytes) -> int:
    """The position of the first character that is neither DNA nor white space, or -1."""
    return text.translate(bytes.maketrans(WHITE_SPACE, b"NNNN")).translate(_NORMAL).find(NOT_DNA)


def describe_foreign(byte: int) -> str:
    character = chr(byte)
    if character == ">":
        return "'>' inside a sequence line; two files may have been joined with no line break between them"
    if character.upper() in "EFIJLOPQZ*":
        return f"{character!r} is not a DNA letter; this looks like protein sequence"
    return f"{character!a} is not a DNA letter"


def reverse_complement(letters: bytes) -> bytes:
    return letters.translate(_COMPLEMENT)[::-1]


def encode(letters: Bytes) -> Bytes:
    """Codes 0 to 3 for A, C, G and T, and UNKNOWN for the rest."""
    return np.frombuffer(letters.tobytes().translate(_CODES), np.uint8)


def is_unknown(letters: Bytes) -> Mask:
    unknown = np.ones(len(letters), bool)
    for base in BASES.encode():
        unknown &= letters != base
    return unknown


@dataclass(frozen=True, eq=False)
class Sequences:
    """Spans of one array of normalised letters. Spans may overlap, so windows and subsets cost no copy."""

    letters: Bytes
    starts: Ints
    ends: Ints

    @classmethod
    def joined(cls, letters: bytes | bytearray | Bytes, lengths: Ints) -> "Sequences":
        """Normalised sequences that lie end to end."""
        ends = np.cumsum(lengths, dtype=np.int64)
        return cls(
            letters if isinstance(letters, np.ndarray) else np.frombuffer(letters, np.uint8),
            ends - lengths,
            ends,
        )

    @classmethod
    def of(cls, texts: "Sequences | Iterable[str | bytes]") -> "Sequences":
        """From strings, or objects such as Biopython's Seq whose str() is the sequence."""
        if isinstance(texts, Sequences):
            return texts
        if isinstance(texts, str | bytes):
            raise InputError("expected a list of sequences; put a single sequence in a list")
        raws = [text if isinstance(text, bytes) else str(text).encode() for text in texts]
        letters, lengths = normalise(b"".join(raws)), np.fromiter(map(len, raws), np.int64, len(raws))
        if NOT_DNA in letters:
            number, raw = next((number, raw) for number, raw in enumerate(raws, 1) if find_foreign(raw) >= 0)
            raise InputError(f"sequence {number}: {describe_foreign(raw[find_foreign(raw)])}")
        if len(letters) < lengths.sum():  # white space was dropped
            lengths[:] = [len(normalise(raw)) for raw in raws]
        return cls.joined(letters, lengths)

    @property
    def lengths(self) -> Ints:
        return self.ends - self.starts

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: slice | Ints | Mask) -> "Sequences":
        return Sequences(self.letters, self.starts[rows], self.ends[rows])

    def __iter__(self) -> Iterator[Bytes]:
        for start, end in zip(self.starts.tolist(), self.ends.tolist(), strict=True):
            yield self.letters[start:end]

    def trimmed(self) -> "Sequences":
        """The same sequences, without the letters before the first and after the last."""
        if not len(self):
            return Sequences(self.letters[:0], self.starts, self.ends)
        first = self.starts.min()
        return Sequences(self.letters[first : self.ends.max()], self.starts - first, self.ends - first)

    def packed(self) -> "Sequences":
        """The same sequences end to end, which is a copy unless they lie so already."""
        if np.array_equal(self.starts[1:], self.ends[:-1]):
            return self.trimmed()
        return Sequences.joined(np.concatenate([self.letters[:0], *self]), self.lengths)

    def reverse_complement(self) -> "Sequences":
        letters = np.frombuffer(reverse_complement(self.letters.tobytes()), np.uint8)
        return Sequences(letters, len(letters) - self.ends, len(letters) - self.starts)

    def chunks(self, size: int, overlap: int, reverse: bool = False) -> "Iterator[tuple[Ints, Sequences]]":
        """All the sequences, a few times `size` letters at once, so that kernels work in bounded memory.

        A longer sequence comes in pieces that start `size` apart and run on for `overlap`. Each chunk comes
        with the row of each piece's sequence. With `reverse`, the pieces are those of the reverse complements.
        """
        rows, rank = expand(-(-self.lengths // size))
        if reverse:
            ends = self.ends[rows] - rank * size
            starts = np.maximum(ends - size - overlap, self.starts[rows])
        else:
            starts = self.starts[rows] + rank * size
            ends = np.minimum(starts + size + overlap, self.ends[rows])
        for pieces in np.split(np.arange(len(rows)), np.flatnonzero(np.diff(starts // size)) + 1):
            if len(pieces):
                chunk = Sequences(self.letters, starts[pieces], ends[pieces]).trimmed()
                yield rows[pieces], chunk.reverse_complement() if reverse else chunk

    def texts(self) -> list[str]:
        own = self.trimmed()
        text = own.letters.tobytes().decode("latin-1")
        return [text[start:end] for start, end in zip(own.starts.tolist(), own.ends.tolist(), strict=True)]
