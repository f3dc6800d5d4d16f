"""The loops of proteins.py."""

import numpy as np
from numpy import uint64

from cdsift.calling.cds_kernels import read_codons
from cdsift.core import dna
from cdsift.core.arrays import Bytes
from cdsift.core.kernels import Matrix, OutVector, Vector, inlined, kernel

_COMPLEMENT = np.frombuffer(dna.reverse_complement(bytes(range(256)))[::-1], np.uint8)
_IS_SPACE = np.array([byte < 128 and chr(byte).isspace() for byte in range(256)])
_FURTHER, _START, _END = (np.frombuffer(text, np.uint8) for text in (b".p", b" start=", b" end="))
_MARK, _LINE_END, _ZERO = b">\n0"


@kernel
def splice(
    letters: Vector[np.uint8],
    origins: Vector[np.int64],
    is_reverse: Vector[np.bool_],
    segment_counts: Vector[np.int64],
    starts: Vector[np.int64],
    ends: Vector[np.int64],
    spliced: OutVector[np.uint8],
) -> None:
    """Writes each gene's segments, in reading order, after those of the gene before."""
    size = first = 0
    for gene in range(len(origins)):
        for rank in range(segment_counts[gene]):
            segment = first + (segment_counts[gene] - 1 - rank if is_reverse[gene] else rank)
            start = origins[gene] + starts[segment]
            end = origins[gene] + ends[segment]
            if is_reverse[gene]:
                for step in range(end - start):
                    spliced[uint64(size + step)] = _COMPLEMENT[letters[uint64(end - 1 - step)]]
                size += end - start
            else:
                size = _append(spliced, size, letters, start, end)
        first += segment_counts[gene]


@kernel
def translate(
    letters: Vector[np.uint8],
    starts: Vector[np.int64],
    codon_counts: Vector[np.int64],
    is_reverse: Vector[np.bool_],
    code_numbers: Vector[np.int64],
    amino_acids: Matrix[np.uint8],
    proteins: OutVector[np.uint8],
) -> None:
    """Writes the amino acids of each span of codons, after those of the span before."""
    if not len(starts):
        return
    codons = np.empty(codon_counts.max(), np.uint8)
    size = 0
    for gene in range(len(starts)):
        read_codons(letters, starts[gene], codon_counts[gene], is_reverse[gene], codons)
        code = uint64(code_numbers[gene])
        for place in range(codon_counts[gene]):
            proteins[uint64(size + place)] = amino_acids[code, codons[uint64(place)]]
        size += codon_counts[gene]


@inlined
def _append(text: Bytes, size: int, source: Bytes, start: int, end: int) -> int:
    """Returns the text's new size."""
    for step in range(end - start):
        text[uint64(size + step)] = source[uint64(start + step)]
    return size + end - start


@inlined
def _append_number(text: Bytes, size: int, label: Bytes, number: int) -> int:
    size = _append(text, size, label, 0, len(label))
    digits = 1
    power = 10
    while number >= power:
        digits += 1
        power *= 10
    rest = uint64(number)
    for place in range(digits):
        text[uint64(size + digits - 1 - place)] = uint64(_ZERO) + rest % uint64(10)
        rest //= uint64(10)
    return size + digits


@kernel
def write_fasta(
    headers: Vector[np.uint8],
    header_starts: Vector[np.int64],
    header_ends: Vector[np.int64],
    remarks: Vector[np.uint8],
    remark_starts: Vector[np.int64],
    remark_ends: Vector[np.int64],
    bodies: Vector[np.uint8],
    body_starts: Vector[np.int64],
    body_ends: Vector[np.int64],
    numbers: Vector[np.int64],
    firsts: Vector[np.int64],
    lasts: Vector[np.int64],
    text: OutVector[np.uint8],
) -> int:
    """Writes a record for each gene, named by the first word of its header, and returns the text's size."""
    size = 0
    for gene in range(len(numbers)):
        text[size] = _MARK
        size += 1
        place = header_starts[gene]
        while place < header_ends[gene] and _IS_SPACE[headers[uint64(place)]]:
            place += 1
        while place < header_ends[gene] and not _IS_SPACE[headers[uint64(place)]]:
            text[uint64(size)] = headers[uint64(place)]
            size += 1
            place += 1
        if numbers[gene] > 1:
            size = _append_number(text, size, _FURTHER, numbers[gene])
        size = _append_number(text, size, _START, firsts[gene])
        size = _append_number(text, size, _END, lasts[gene])
        size = _append(text, size, remarks, remark_starts[gene], remark_ends[gene])
        text[size] = _LINE_END
        size = _append(text, size + 1, bodies, body_starts[gene], body_ends[gene])
        text[size] = _LINE_END
        size += 1
    return size
