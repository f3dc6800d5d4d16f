"""Give the pieces of a long or circular sequence margins, wide enough to hold every gene that ends in their cores."""

from dataclasses import replace

import numpy as np

from cdsift.core import dna
from cdsift.core.arrays import Bytes, Ints, Mask, rolling_codes
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import GeneticCode, codon_mask
from cdsift.genes.layout import Cuts

_CONTEXT = 3000
"""Beyond the reach of those genes, so that their neighbours are seen too."""


def _closes_every_frame(letters: Bytes, code: GeneticCode) -> bool:
    """Whether each of the six frames holds a stop codon or a run of unknown bases."""
    is_stop = codon_mask(code.stops)
    codes = dna.encode(letters)
    if rolling_codes(codes != dna.UNKNOWN, 64, 0).min() == 0:
        return True
    is_known = rolling_codes(codes == dna.UNKNOWN, 3, 0) == 0
    stops = (is_stop[rolling_codes(codes & 3, 3, 2)], is_stop[rolling_codes(~codes[::-1] & 3, 3, 2)][::-1])
    return all((strand & is_known)[frame::3].any() for strand in stops for frame in range(3))


def _margin(letters: Bytes, boundary: int, direction: int, code: GeneticCode) -> int:
    """How far to go from a boundary, to the left (-1) or the right (1), on a sequence taken as circular."""
    reach = _CONTEXT
    while reach < len(letters):
        if _closes_every_frame(
            letters.take(boundary + np.arange(reach) + min(direction, 0) * reach, mode="wrap"), code
        ):
            break
        reach *= 2
    return min(reach + _CONTEXT, len(letters) + 100)


def with_margins(
    cores: Cuts, sequences: Sequences, is_reversed: Mask, is_circular: Mask, code_numbers: Ints
) -> Cuts:
    """Return the same pieces, widened wherever their sequence goes on."""
    lengths = sequences.lengths[cores.rows]
    wraps = is_circular[cores.rows]
    starts = cores.starts.copy()
    ends = cores.ends.copy()
    for piece in np.flatnonzero(wraps | (cores.ends - cores.starts < lengths)).tolist():
        row = cores.rows[piece]
        letters = sequences.letters[sequences.starts[row] : sequences.ends[row]]
        code = GeneticCode.numbered(int(code_numbers[row]))
        for bounds, direction in ((starts, -1), (ends, 1)):
            if is_reversed[row]:
                bounds[piece] += direction * _margin(letters, len(letters) - bounds[piece], -direction, code)
            else:
                bounds[piece] += direction * _margin(letters, bounds[piece], direction, code)
    return replace(
        cores,
        starts=np.where(wraps, starts, np.maximum(starts, 0)),
        ends=np.where(wraps, ends, np.minimum(ends, lengths)),
    )
