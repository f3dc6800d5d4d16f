"""Tell apart the two reads of a pair, which files often give one name. They become NAME/1 and NAME/2."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from cdsift.formats.records import Records, peeked

_MATE_IN_COMMENT = re.compile(r"(?:^|\s)([1-4]):[YN]:|^/?([12])$|/([12])(?:\s|$)")
"""As in "1:N:0:ACGT" since CASAVA 1.8, a bare "1", and the older "/1", which archives move behind their own id."""
_ILLUMINA_COMMENT = re.compile(r"\s[1-4]:[YN]:")


def mate_name(name: str, number: str) -> str:
    """The name with "/1" or "/2" at its end, unless that is there already."""
    suffix = f"/{number}"
    return name if name.endswith(suffix) else name + suffix


def _stated_number(comment: str) -> str | None:
    match = _MATE_IN_COMMENT.search(comment)
    return match[match.lastindex or 0] if match else None


def _comment_of(header: str) -> str:
    return "".join(header.split(None, 1)[1:])


def _is_interleaved(records: Records, is_fasta: bool) -> bool:
    """Whether neighbours share an id as mates do, and not as chance duplicates."""
    # In FASTA, ">contig 1" and ">contig 2" are no mates, so nothing but Illumina's comment counts.
    if is_fasta and not _ILLUMINA_COMMENT.search(records.headers[0]):
        return False
    ids = records.ids
    repeats = [row for row, (first, second) in enumerate(pairwise(ids)) if first == second and first]
    for row in repeats:
        numbers = {_stated_number(_comment_of(header)) for header in records.headers[row : row + 2]}
        if len(numbers - {None}) == 2:
            return True
    # With no stated numbers, it takes a batch that is nothing but pairs.
    return len(repeats) > 1 and repeats == list(range(0, len(ids) - 1, 2))


def with_mates_numbered(batches: Iterator[Records], is_fasta: bool = False) -> Iterator[Records]:
    """The batches of a file. Their ids change only if the first shows that mates are interleaved."""
    first, batches = peeked(batches)
    if first is None:
        return
    is_interleaved = _is_interleaved(first, is_fasta)
    del first  # which may be a chromosome
    if not is_interleaved:
        yield from batches
        return
    previous = None
    for records in batches:
        headers = []
        for name, header in zip(records.ids, records.headers, strict=True):
            rest = header.lstrip()[len(name) :]
            number = _stated_number(rest.strip()) or ("2" if name == previous else "1")
            headers.append(mate_name(name, number) + rest)
            previous = name
        yield replace(records, headers=headers)
