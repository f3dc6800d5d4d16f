"""The loops of context.py."""

import numpy as np
from numpy import uint64

from cdsift.calling.statistics_kernels import VECTOR, encode_bases, encode_codons
from cdsift.core.arrays import Bytes, Ints, Mask
from cdsift.core.dna import UNKNOWN
from cdsift.core.genetic_code import UNKNOWN_CODON
from cdsift.core.kernels import Cube, OutCube, OutMatrix, OutVector, Vector, inlined, kernel

CHAIN_GAIN, CHAIN_SHIFTS, CHAIN_LENGTH = range(3)
CHAIN_FACTS = 3
ORF_START, ORF_END, ORF_HAS_STOP, EARLIER_STARTS, HAS_PURINE, LONGEST_OPEN_RUN = range(6)
"""HAS_PURINE is of the third base before the start codon, which Kozak's rule favours."""
ORF_FACTS = 6

_LETTERS = np.frombuffer(b"ACGTN", np.uint8)


@inlined
def _follow_chains(codons: Bytes, size: int, gains: Ints, shift_cost: int, totals: Ints) -> int:
    """Fills in the gain of the best chain that ends before each base. Returns where the best of all ends."""
    totals[:6] = 0
    best = best_end = 0
    for end in range(6, size + 1):
        gain = gains[uint64(codons[uint64(end - 6)]), uint64(codons[uint64(end - 3)])]
        # A codon that has lost a base, or gained one.
        shifted = max(totals[uint64(end - 2)], totals[uint64(end - 4)]) - shift_cost
        total = max(totals[uint64(end - 3)] + gain, shifted, 0)
        totals[uint64(end)] = total
        if total > best:
            best = total
            best_end = end
    return best_end


@inlined
def _write_chain(
    bases: Bytes, totals: Ints, end: int, shift_cost: int, letters: Bytes, last: int, facts: Ints
) -> None:
    """Writes a chain's codons so that they end at `last`, with NNN for each broken one."""
    facts[CHAIN_GAIN] = totals[end]
    shifts = 0
    first = last
    while totals[end] > 0:
        step = 3
        for other in (2, 4):
            if totals[end] == totals[end - other] - shift_cost:
                step = other
        first -= 3
        for place in range(3):
            letters[first + place] = _LETTERS[bases[end - 3 + place] if step == 3 else UNKNOWN]
        shifts += step != 3
        end -= step
    facts[CHAIN_SHIFTS] = shifts
    facts[CHAIN_LENGTH] = last - first


@inlined
def _find_longest_orf(
    bases: Bytes, codons: Bytes, size: int, is_start: Mask, is_stop: Mask, facts: Ints
) -> None:
    """An open reading frame runs from a start codon to a stop codon, or to the end of the sequence."""
    for offset in range(3):
        run_start = offset
        orf_start = -1
        for position in range(offset, size - 2, 3):
            codon = uint64(codons[uint64(position)])
            if orf_start < 0 and is_start[codon]:
                orf_start = position
            end = position + 3
            if is_stop[codon] or end + 3 > size:
                facts[LONGEST_OPEN_RUN] = max(facts[LONGEST_OPEN_RUN], end - run_start)
                if orf_start >= 0 and end - orf_start > facts[ORF_END] - facts[ORF_START]:
                    facts[ORF_START] = orf_start
                    facts[ORF_END] = end
                    facts[ORF_HAS_STOP] = is_stop[codon]
                run_start = end
                orf_start = -1
    for position in range(facts[ORF_START]):
        facts[EARLIER_STARTS] += is_start[uint64(codons[position])]
    facts[HAS_PURINE] = facts[ORF_START] >= 3 and bases[facts[ORF_START] - 3] in (0, 2)


@kernel
def measure_context(
    letters: Vector[np.uint8],
    starts: Vector[np.int64],
    lengths: Vector[np.int64],
    is_reverse: Vector[np.bool_],
    gc_bin_of_percent: Vector[np.int64],
    gains: Cube[np.int32],
    shift_costs: Vector[np.int64],
    is_start: Vector[np.bool_],
    is_stop: Vector[np.bool_],
    chain_ends: Vector[np.int64],
    chain_letters: OutMatrix[np.uint8],
    chain_facts: OutCube[np.int64],
    orf_facts: OutMatrix[np.int64],
    gc_shares: OutVector[np.float64],
) -> None:
    """Finds, on one strand of each sequence, its best chain at each shift cost and its longest open reading frame.

    Each chain is written to its cost's row of `chain_letters`, before its sequence's place in `chain_ends`. It
    needs up to twice the sequence's length. `orf_facts` must start at zero.
    """
    room = (lengths.max() if len(lengths) else 0) + 2 * VECTOR
    bases = np.empty(room, np.uint8)
    codons = np.full(room, UNKNOWN_CODON, np.uint8)
    totals = np.empty(room, np.int64)
    for row in range(len(starts)):
        size = lengths[row]
        padded = size + -size % VECTOR
        gc_shares[row] = encode_bases(letters, starts[row], size, padded, is_reverse[row], bases)
        encode_codons(bases, padded, codons)
        own_gains = gains[gc_bin_of_percent[int(100 * gc_shares[row])]]
        for chain, cost in enumerate(shift_costs):
            end = _follow_chains(codons, size, own_gains, cost, totals)
            _write_chain(
                bases, totals, end, cost, chain_letters[chain], chain_ends[row], chain_facts[chain, row]
            )
        _find_longest_orf(bases, codons, size, is_start, is_stop, orf_facts[row])
