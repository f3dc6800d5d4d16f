"""The best path through a hidden Markov model of a genome, in one pass.

The states are non-coding DNA, the six readings, and introns of each strand, phase and length class. A reading
is entered and left cheaply at a start codon, a stop codon or a splice site, and dearly anywhere else. All
scores are log odds against non-coding DNA, which itself scores zero. Each state keeps only its best path,
as a linked list of the coding segments on it.
"""

import numpy as np

from cdsift.calling.splice_sites import ACCEPTOR_INTRON, DONOR_WIDTH, EXON_FLANK, SITE_WIDTH
from cdsift.core.arrays import Bytes, Floats, Ints
from cdsift.core.dna import UNKNOWN
from cdsift.core.kernels import Cube, Vector, inlined, kernel

ANYWHERE, AT_CODON, AT_SHORT_INTRON, AT_LONG_INTRON, AT_EDGE = range(5)
"""How a segment begins or ends."""
PIECE, START, END, READING, ENTRY, EXIT, BEFORE = range(7)
"""The columns of a segment."""

OPENING, INSIDE, CLOSING = range(3)
"""What a codon scores as a segment's leftmost, as one within it, and as its rightmost."""

GC_STEP, LOCAL_STEPS, REGIONAL_STEPS = 48, 3, 200
INTRON_MEANS = np.array((120.0, 3000.0))
_SHORTEST_INTRON = 32
_PAD = 32
# Sites are scored only where they could matter.
_WORTH_SPLICING, _BEST_SITE = 6.0, 16.0
_NEVER = -1e30
_GT, _CT = 0o23, 0o13
_AG, _AC = 2, 1


@inlined
def _gc_bins(codes: Bytes, reach: int, bin_of_percent: Ints) -> Ints:
    steps = len(codes) // GC_STEP + 1
    strong, known = np.zeros(steps + 1, np.int64), np.zeros(steps + 1, np.int64)
    for step in range(steps):
        own, gc, total = codes[step * GC_STEP : (step + 1) * GC_STEP], 0, 0
        for position in range(len(own)):
            gc += (own[position] == 1) | (own[position] == 2)
            total += own[position] < UNKNOWN
        strong[step + 1], known[step + 1] = strong[step] + gc, known[step] + total
    bins = np.empty(steps, np.int64)
    for step in range(steps):
        low, high = max(step - reach, 0), min(step + reach + 1, steps)
        bins[step] = bin_of_percent[100 * (strong[high] - strong[low]) // max(known[high] - known[low], 1)]
    return bins


@kernel
def gc_bins(codes: Vector[np.uint8], reach: int, bin_of_percent: Vector[np.int64]) -> Ints:
    """For each GC_STEP bases, the GC bin of all within `reach` steps."""
    return _gc_bins(codes, reach, bin_of_percent)


@inlined
def _site_score(padded: Bytes, at: int, strand: int, is_donor: bool, sites: Floats) -> float:
    """`at` is the boundary between exon and intron."""
    first, last = (0, DONOR_WIDTH) if is_donor else (DONOR_WIDTH, SITE_WIDTH)
    before = EXON_FLANK if is_donor else ACCEPTOR_INTRON
    score = 0.0
    for column in range(first, last):
        offset = column - first - before
        score += sites[strand, column, padded[np.uint64(_PAD + (at - 1 - offset if strand else at + offset))]]
    return score


@inlined
def _decode_one(
    codes: Bytes,
    prior: Floats,
    trust: Floats,
    adapted: Floats,
    codon_scores: Floats,
    sites: Floats,
    costs: Floats,
    bin_of_percent: Ints,
    pool: Ints,
) -> int:
    """Fills `pool` with segments, and returns the last one on the best path, or -1."""
    size = len(codes)
    padded = np.full(size + 2 * _PAD, UNKNOWN, np.uint8)
    padded[_PAD : _PAD + size] = codes
    local = _gc_bins(codes, LOCAL_STEPS, bin_of_percent)
    regional = _gc_bins(codes, REGIONAL_STEPS, bin_of_percent)
    has_introns = costs[AT_SHORT_INTRON] < 100

    outside, outside_path, used = 0.0, -1, np.zeros(1, np.int64)
    scores, began = np.full(6, -costs[AT_EDGE]), np.zeros(6, np.int64)
    entries, paths = np.full(6, AT_EDGE), np.full(6, -1)
    introns, intron_paths = np.full((2, 3, 2), _NEVER), np.full((2, 3, 2), -1)

    def close(reading: int, end: int, how: int) -> int:
        row = used[0]
        pool[row, START], pool[row, END], pool[row, READING] = began[reading], end, reading
        pool[row, ENTRY], pool[row, EXIT], pool[row, BEFORE] = entries[reading], how, paths[reading]
        used[0] = min(row + 1, len(pool) - 1)
        return row

    def enter(reading: int, score: float, start: int, how: int, path: int) -> None:
        if score > scores[reading]:
            scores[reading], began[reading], entries[reading], paths[reading] = score, start, how, path

    pair, known, lane = 0, 0, 1
    for at in range(1, size + 1):  # the boundary after the base just read
        code = padded[np.uint64(_PAD + at - 1)]
        pair = (pair << 2 | code & 3) & 4095
        known = known + 1 if code < UNKNOWN else 0
        step = np.uint64(at) // np.uint64(GC_STEP)
        codon = np.uint64(pair & 63 if known >= 3 else 64)
        for strand in range(2):
            reading = 3 * strand + lane
            signals = codon_scores[regional[step], codon, strand]
            # The codon that ends here may close a segment, continue one, or open one.
            closed = scores[reading] + signals[CLOSING]
            scores[reading] += signals[INSIDE]
            if known >= 6:
                scores[reading] += (
                    trust[regional[step]] * prior[local[step], pair, strand]
                    + adapted[regional[step], pair, strand]
                )
            before, before_path = outside, outside_path
            if closed > outside:
                outside = closed
                outside_path = close(reading, at, AT_CODON)
            elif scores[reading] - costs[ANYWHERE] > outside:
                outside = scores[reading] - costs[ANYWHERE]
                outside_path = close(reading, at, ANYWHERE)
            if before_path < 0 or pool[before_path, END] <= at - 3 or pool[before_path, EXIT] == AT_CODON:
                enter(reading, before + signals[OPENING], max(at - 3, 0), AT_CODON, before_path)
            enter(reading, before - costs[ANYWHERE], at, ANYWHERE, before_path)

        if has_introns and known >= 2:
            ahead = padded[np.uint64(_PAD + at)] * 8 + padded[np.uint64(_PAD + at + 1)]
            if ahead in (_GT, _CT):  # an intron may start: a forward donor, or a reverse acceptor
                strand = int(ahead == _CT)
                site = _NEVER
                for own in range(3):
                    reading, phase = 3 * strand + own, (at - own) % 3
                    if scores[reading] + _WORTH_SPLICING > outside:
                        site = _site_score(padded, at, strand, not strand, sites) if site == _NEVER else site
                        for kind in range(2):
                            # Its cost by the base is settled when it ends.
                            score = (
                                scores[reading]
                                + site
                                - costs[AT_SHORT_INTRON + kind]
                                + at / INTRON_MEANS[kind]
                            )
                            if score > introns[strand, phase, kind]:
                                introns[strand, phase, kind] = score
                                intron_paths[strand, phase, kind] = close(reading, at, AT_SHORT_INTRON + kind)
            if pair & 15 in (_AG, _AC):
                strand = int(pair & 15 == _AC)
                site = _NEVER
                for phase in range(3):
                    reading = 3 * strand + (at - phase) % 3
                    for kind in range(2):
                        score, path = (
                            introns[strand, phase, kind] - at / INTRON_MEANS[kind],
                            intron_paths[strand, phase, kind],
                        )
                        if score + _BEST_SITE > scores[reading] and at - pool[path, END] >= _SHORTEST_INTRON:
                            site = (
                                _site_score(padded, at, strand, bool(strand), sites)
                                if site == _NEVER
                                else site
                            )
                            enter(reading, score + site, at, AT_SHORT_INTRON + kind, path)
        lane = 0 if lane == 2 else lane + 1

    endings = np.concatenate(
        (np.full(1, outside), (introns - size / INTRON_MEANS).ravel(), scores - costs[AT_EDGE])
    )
    last_paths = [outside_path] + list(intron_paths.ravel())  # noqa: RUF005
    for reading in range(6):
        last_paths.append(close(reading, size, AT_EDGE))
    return last_paths[endings.argmax()]


@kernel
def decode(
    codes: Vector[np.uint8],
    starts: Vector[np.int64],
    ends: Vector[np.int64],
    prior: Cube[np.float32],
    trust: Vector[np.float32],
    adapted: Cube[np.float32],
    flat_codon_scores: Vector[np.float32],
    sites: Cube[np.float64],
    costs: Vector[np.float64],
    bin_of_percent: Vector[np.int64],
) -> Ints:
    """The coding segments of every piece, in order."""
    codon_scores = flat_codon_scores.reshape(len(trust), 65, 2, 3)
    # A base closes at most eight segments, and on any real sequence far fewer than two.
    pool = np.empty((2 * (ends - starts).max() + 64, BEFORE + 1), np.int32)
    segments, filled = np.empty(((ends - starts).sum() // 3 + len(starts), BEFORE + 1), np.int32), 0
    for piece in range(len(starts) - 1, -1, -1):  # backwards, as each path is
        last = _decode_one(
            codes[starts[piece] : ends[piece]],
            prior,
            trust,
            adapted,
            codon_scores,
            sites,
            costs,
            bin_of_percent,
            pool,
        )
        while last >= 0 and filled < len(segments):
            segments[filled] = pool[last]
            segments[filled, PIECE] = piece
            filled += 1
            last = pool[last, BEFORE] if pool[last, BEFORE] < last else -1
    return segments[:filled][::-1].astype(np.int64)
