"""Loops that turn the network's outputs, and a genome's own tables, into evidence at each candidate site."""

import numpy as np

from cdsift.core.genetic_code import UNKNOWN_CODON
from cdsift.core.kernels import Matrix, OutMatrix, OutVector, Vector, inlined, kernel
from cdsift.genes.eukaryotes.alphabet import (
    ACCEPTOR,
    ANTISENSE,
    CODING,
    DONOR,
    END,
    EXON_ENTRY,
    EXON_EXIT,
    EXON_SIDES,
    GAP,
    INTERGENIC,
    INTRON,
    INTRON_ENTRY,
    INTRON_EXIT,
    SITE_OUTPUTS,
    START,
)

# The columns of a site's integers. Its frame is where its exon's codons start, modulo 3.
POSITION = 0
KIND = 1
PHASE = 2
FRAME = 3
OPEN_FRAME = 4
"""The stop codons and gaps in its frame so far. The two ends of an exon must agree in this."""
CODON_PART = 5
"""The bits that it gives to the index of a codon that its intron splits."""
INTEGER_COLUMNS = 6

# The columns of a site's evidence. From FOR_CODING on they are sums from the strand's start, in the site's frame.
ONE = 0
LOGIT = 1
POSITIVE_LOGIT = 2
SUPPORT = 3
MOTIF = 4
FOR_CODING = 5
AGAINST_CODING = 6
FOR_INTRON = 7
CODONS = 8
MASKED = 9
EVIDENCE_COLUMNS = 10

MOST_SITES_A_POSITION = 8
_PAIR_COLUMNS = 24
_PAIRS_BEFORE = 14
_WORD_COLUMNS = 32
_WORDS = 4**5
MOTIF_COLUMNS = _PAIR_COLUMNS + _WORD_COLUMNS
_NO_FEATURE = 16 * _PAIR_COLUMNS + _WORDS
MOTIF_FEATURES = _NO_FEATURE + 1


@inlined
def _triplet(triplets: Vector[np.uint8], position: int) -> int:
    return np.int64(triplets[position]) if 0 <= position < len(triplets) else GAP  # type: ignore[return-value]


@inlined
def _coding_odds(logits: Matrix[np.float32], row: int, codon_position: int) -> float:
    """Against the likeliest other account of the base, which saves a softmax."""
    other_frames = max(
        logits[row, CODING + (codon_position + 1) % 3], logits[row, CODING + (codon_position + 2) % 3]
    )
    noncoding = max(logits[row, INTERGENIC], logits[row, INTRON], logits[row, ANTISENSE])
    return logits[row, CODING + codon_position] - max(other_frames, noncoding)


@inlined
def _site_logit(
    logits: Matrix[np.float32], row: int, kind: int, phase: int, support: float, weakest: float
) -> float:
    if kind == END:
        # A frame that codes has to end at its stop codon, whatever the network thinks of it.
        logit = logits[row - 3, SITE_OUTPUTS[END, 0]]
        return max(logit, weakest) if support > 0 else logit
    if kind <= ACCEPTOR:
        return logits[row, SITE_OUTPUTS[kind, phase]]
    if kind in (EXON_ENTRY, EXON_EXIT):
        return support
    inside = row if kind == INTRON_ENTRY else row - 1
    return max(logits[inside, INTRON] - logits[inside, INTERGENIC], weakest)


@inlined
def _kinds_at(triplets: Vector[np.uint8], position: int, site_kinds: Matrix[np.uint8]) -> int:
    """A bit for each kind of site that may lie here. An END lies after its stop codon."""
    before = min(_triplet(triplets, position - 3), UNKNOWN_CODON)
    after = min(_triplet(triplets, position), UNKNOWN_CODON)
    kinds = site_kinds[before, after] & (1 << START)
    if before != UNKNOWN_CODON and after != UNKNOWN_CODON:
        kinds |= site_kinds[before, after] & (1 << DONOR | 1 << ACCEPTOR)
    kinds |= site_kinds[UNKNOWN_CODON, before] & (1 << END)
    follows_gap = _triplet(triplets, position - 1) == GAP
    if follows_gap != (_triplet(triplets, position) == GAP):
        kinds |= 1 << EXON_ENTRY | 1 << INTRON_ENTRY if follows_gap else 1 << EXON_EXIT | 1 << INTRON_EXIT
    return kinds


_KIND_ORDER = np.array([END, DONOR, EXON_EXIT, INTRON_EXIT, ACCEPTOR, START, EXON_ENTRY, INTRON_ENTRY])


@kernel
def find_sites(
    triplets: Vector[np.uint8],
    start: int,
    end: int,
    logits: Matrix[np.float32],
    first_row: int,
    site_kinds: Matrix[np.uint8],
    weakest: float,
    at_gap: float,
    strongest_base: float,
    support_distance: int,
    integers: OutMatrix[np.int64],
    evidence: OutMatrix[np.float64],
    totals: OutMatrix[np.float64],
) -> int:
    """List the likely sites from `start` to `end` of a strand, and return their number.

    `logits` begins at the position `first_row`. The sums run from `start`, and end in `totals`, by frame and column.
    """
    count = 0
    for position in range(start, end):
        row = position - first_row
        kinds = _kinds_at(triplets, position, site_kinds)
        for kind in _KIND_ORDER[: len(_KIND_ORDER) if kinds else 0]:
            if not kinds >> kind & 1:
                continue
            for phase in range(1 if kind in (START, END, INTRON_EXIT) else 3):
                frame = (position + 3 - phase) % 3
                inside = min(max(row - EXON_SIDES[kind] * support_distance, 0), len(logits) - 1)
                support = _coding_odds(logits, inside, (inside + first_row + 3 - frame) % 3)
                logit = _site_logit(logits, row, kind, phase, support, weakest)
                if kind in (INTRON_ENTRY, INTRON_EXIT) and 0 < position < len(triplets):
                    logit = min(logit, at_gap)
                if logit < weakest:
                    continue
                integers[count, POSITION] = position
                integers[count, KIND] = kind
                integers[count, PHASE] = phase
                integers[count, FRAME] = frame
                evidence[count] = totals[frame]
                evidence[count, ONE] = 1
                evidence[count, LOGIT] = logit
                evidence[count, POSITIVE_LOGIT] = max(logit, 0)
                evidence[count, SUPPORT] = min(max(support, -strongest_base), strongest_base)
                count += 1
        if _triplet(triplets, position) != GAP:
            intron_odds = min(
                max(logits[row, INTRON] - logits[row, INTERGENIC], -strongest_base), strongest_base
            )
            for codon_position in range(3):
                frame = (position + 3 - codon_position) % 3
                odds = _coding_odds(logits, row, codon_position)
                totals[frame, FOR_CODING] += min(max(odds, 0), strongest_base)
                totals[frame, AGAINST_CODING] += max(min(odds, 0), -strongest_base)
                totals[frame, FOR_INTRON] += intron_odds
    return count


@kernel
def add_reading_frames(
    triplets: Vector[np.uint8],
    is_lower: Vector[np.bool_],
    is_stop: Vector[np.bool_],
    integers: OutMatrix[np.int64],
    evidence: OutMatrix[np.float64],
) -> None:
    """Fill in OPEN_FRAME, CODON_PART and MASKED for all the sites of a strand. `is_lower` may be empty."""
    barriers = np.zeros(3, np.int64)
    masked = 0
    reached = 0
    for site in range(len(integers)):
        position = integers[site, POSITION]
        while reached < position:
            barriers[reached % 3] += triplets[reached] == GAP or is_stop[triplets[reached]]
            masked += len(is_lower) > 0 and is_lower[reached]
            reached += 1
        evidence[site, MASKED] = masked
        kind = integers[site, KIND]
        phase = integers[site, PHASE]
        integers[site, OPEN_FRAME] = barriers[integers[site, FRAME]]
        # The codon that a donor splits is not read as it stands, and a gene's own stop codon does not bar it.
        last_codon = position - (3 if kind == END else phase)
        if EXON_SIDES[kind] > 0 and 0 <= last_codon < position and triplets[last_codon] != GAP:
            integers[site, OPEN_FRAME] -= is_stop[triplets[last_codon]]
        if kind == DONOR:
            integers[site, CODON_PART] = (np.int64(triplets[position - 3]) << 2 * (3 - phase)) % UNKNOWN_CODON
        elif kind == ACCEPTOR:
            integers[site, CODON_PART] = triplets[position] >> 2 * phase if phase else 0
        else:
            integers[site, CODON_PART] = UNKNOWN_CODON


@inlined
def _motif_feature(triplets: Vector[np.uint8], position: int, band: int, column: int) -> int:
    """The first columns are the pair of bases at each offset, and the rest are the words of five in a band."""
    if column < _PAIR_COLUMNS:
        triplet = _triplet(triplets, position - _PAIRS_BEFORE + column)
        return 16 * column + (triplet >> 2) if triplet < UNKNOWN_CODON else _NO_FEATURE
    first = _triplet(triplets, position + band + column - _PAIR_COLUMNS)
    last = _triplet(triplets, position + band + column - _PAIR_COLUMNS + 2)
    return 16 * _PAIR_COLUMNS + 16 * first + last % 16 if first | last < UNKNOWN_CODON else _NO_FEATURE


@kernel
def motif_features(
    triplets: Vector[np.uint8], positions: Vector[np.int64], band: int, features: OutMatrix[np.int16]
) -> None:
    """Fill a row of MOTIF_COLUMNS feature numbers for each site."""
    for site in range(len(positions)):
        for column in range(MOTIF_COLUMNS):
            features[site, column] = _motif_feature(triplets, positions[site], band, column)


@kernel
def add_fitted_evidence(
    triplets: Vector[np.uint8],
    integers: Matrix[np.int64],
    codon_pairs: Matrix[np.float64],
    motifs: Matrix[np.float64],
    bands: Vector[np.int64],
    evidence: OutMatrix[np.float64],
) -> None:
    """Fill in CODONS and MOTIF for all the sites of a strand."""
    sums = np.zeros(3)
    reached = 0
    for site in range(len(integers)):
        position = integers[site, POSITION]
        while reached + 6 <= position:
            first = triplets[reached]
            second = triplets[reached + 3]
            if first | second < UNKNOWN_CODON:
                sums[reached % 3] += codon_pairs[first, second]
            reached += 1
        evidence[site, CODONS] = sums[integers[site, FRAME]]
        kind = integers[site, KIND]
        motif = 0.0
        if kind <= ACCEPTOR:
            for column in range(MOTIF_COLUMNS):
                motif += motifs[kind, _motif_feature(triplets, position, bands[kind], column)]
        evidence[site, MOTIF] = motif


@kernel
def regress_motif(
    features: Matrix[np.int16],
    logits: Vector[np.float64],
    is_used: Vector[np.bool_],
    penalty: float,
    steps: int,
    weights: OutVector[np.float64],
) -> None:
    """Fit which sites are used by ridge logistic regression, on top of the network's logits.

    The intercept is fitted and then dropped. Each step is down the gradient, scaled by each feature's curvature,
    with momentum.
    """
    intercept = 0.0
    velocities = np.zeros(len(weights))
    for _ in range(steps):
        gradients = -penalty * weights
        curvatures = np.full(len(weights), penalty)
        total_error = 0.0
        total_curvature = 1.0
        for site in range(len(logits)):
            margin = logits[site] + intercept
            for feature in features[site]:
                margin += weights[feature]
            probability = 1 / (1 + np.exp(-margin))
            error = is_used[site] - probability
            curvature = probability * (1 - probability)
            total_error += error
            total_curvature += curvature
            for feature in features[site]:
                gradients[feature] += error
                curvatures[feature] += curvature * _PAIR_COLUMNS
        intercept += min(max(total_error / total_curvature / 2, -0.5), 0.5)
        for feature in range(_NO_FEATURE):
            velocities[feature] = 0.7 * velocities[feature] + 0.5 * gradients[feature] / curvatures[feature]
            weights[feature] += velocities[feature]
