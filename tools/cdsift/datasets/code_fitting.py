"""Choose the genetic code for CDS that state none, by where their stop codons are.

Codes with the same stop codons cannot be told apart in this way, so the commonest stands for them all.
"""

from collections.abc import Callable
from functools import cache

from cdsift.core.genetic_code import BACTERIAL, STANDARD, STOP, TABLE_NUMBERS, GeneticCode
from cdsift.datasets.reading_frames import MANY_STOPS, CodingSequence

_COMMONEST_TABLES = (1, 4, 6, 15)
# Another code must explain more than one broken gene, and more than an annotation's usual share of them.
_LEAST_GAIN = 2
_LEAST_GAIN_SHARE = 0.05
_LEAST_SHARE_TRANSLATED = 0.75
_LEAST_SHARE_OF_BACTERIAL_STARTS = 0.02


@cache
def _candidates() -> list[GeneticCode]:
    by_stops: dict[frozenset[str], GeneticCode] = {}
    for number in (*_COMMONEST_TABLES, *TABLE_NUMBERS):
        code = GeneticCode.numbered(number)
        if set(code.stops) == set(
            code.codons_of(STOP)
        ):  # a code that can read through its stops fits anything
            by_stops.setdefault(frozenset(code.stops), code)
    return list(by_stops.values())


@cache
def _possible_stops() -> set[bytes]:
    return {codon.encode() for code in _candidates() for codon in code.stops}


def _misfit(cds: CodingSequence) -> int:
    """Count the signs that a CDS was read by the wrong code."""
    signs = 0
    if cds.inner_stops or not cds.is_phase_known:
        signs += 1
    # A mutation gives one stop, and a frameshift loses the frame of the last.
    if len(cds.inner_stops) >= MANY_STOPS and cds.ends_at_stop:
        signs += 1
    if not cds.ends_at_stop and cds.last_codon in _possible_stops():
        signs += 1
    return signs


def fitting_code(
    as_read: list[CodingSequence], default: GeneticCode, read: Callable[[GeneticCode], list[CodingSequence]]
) -> GeneticCode:
    """Return `default`, unless another code fits some CDS clearly better.

    `as_read` are those CDS by the default code, and `read` returns them by any other.
    """
    best = default
    most_misfit = sum(map(_misfit, as_read)) - max(_LEAST_GAIN, _LEAST_GAIN_SHARE * len(as_read))
    for code in _candidates():
        if most_misfit < 0:
            break
        found = read(code)
        misfit = sum(map(_misfit, found))
        translated = sum(cds.translates for cds in found)
        if misfit <= most_misfit and translated >= _LEAST_SHARE_TRANSLATED * len(found):
            best = code
            most_misfit = misfit - 1
            as_read = found
    return BACTERIAL if best is STANDARD and _has_bacterial_starts(as_read) else best


def _has_bacterial_starts(found: list[CodingSequence]) -> bool:
    starts = {codon.encode() for codon in BACTERIAL.starts if codon not in STANDARD.starts}
    count = sum(cds.first_codon in starts and cds.ends_at_stop and len(cds.rows) <= 2 for cds in found)
    return count >= max(_LEAST_GAIN, _LEAST_SHARE_OF_BACTERIAL_STARTS * len(found))
