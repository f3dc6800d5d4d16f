"""The dynamic program that chains a strand's sites into genes."""

import numpy as np

from cdsift.core.genetic_code import UNKNOWN_CODON
from cdsift.core.kernels import Matrix, OutVector, Vector, inlined, kernel
from cdsift.genes.eukaryotes.alphabet import (
    ACCEPTOR,
    DONOR,
    END,
    EXON_ENTRY,
    EXON_EXIT,
    EXON_SIDES,
    INTRON_ENTRY,
    INTRON_EXIT,
    START,
)
from cdsift.genes.eukaryotes.site_kernels import CODON_PART, FRAME, KIND, OPEN_FRAME, PHASE, POSITION

_SHORTEST_EXON = 3
"""So no codon is split twice, and start and stop codons are whole."""
_PREFIXES = UNKNOWN_CODON // 4 + 1
"""What may lie of a codon before an intron: two bases, or something unknown."""
_NONE = -1


@inlined
def _joins_to_stop(donor_part: int, acceptor_part: int, is_stop: Vector[np.bool_]) -> bool:
    return is_stop[min(donor_part | acceptor_part, UNKNOWN_CODON)]


@kernel
def best_path(
    sites: Matrix[np.int64],
    evidence: Matrix[np.float64],
    weights: Matrix[np.float64],
    short_introns: Vector[np.float64],
    long_openings: Vector[np.float64],
    long_slopes: Vector[np.float64],
    is_stop: Vector[np.bool_],
    best: OutVector[np.float64],
    path: OutVector[np.int64],
) -> int:
    """Write the sites of the best set of genes into `path`, from last to first, and return their number.

    A site gains its evidence times the `weights` of its kind. An intron gains its length's entry in `short_introns`,
    or, if it is longer, the best of the lines that `long_openings` and `long_slopes` give. `best` gets the score of
    the best path that ends at each site. The time is linear, as each site looks back no further than a short intron.
    """
    previous = np.full(len(sites), _NONE, np.int32)
    between_genes = 0.0
    last_end = _NONE
    exon_openers = np.full(3, _NONE)
    long_scores = np.full((3, _PREFIXES, len(long_slopes)), -np.inf)
    long_openers = np.full((3, _PREFIXES, len(long_slopes)), _NONE)
    # The length of an intron that is cut off is not known, so it is spared the cost of having that very length.
    cut_intron_refund = -long_openings.max()
    next_opener = 0
    next_donor = 0
    for site in range(len(sites)):
        position = sites[site, POSITION]
        kind = sites[site, KIND]
        phase = sites[site, PHASE]

        while sites[next_opener, POSITION] <= position - _SHORTEST_EXON:
            if EXON_SIDES[sites[next_opener, KIND]] < 0:
                rival = exon_openers[sites[next_opener, FRAME]]
                is_barred = rival == _NONE or sites[rival, OPEN_FRAME] != sites[next_opener, OPEN_FRAME]
                if is_barred or best[next_opener] > best[rival]:
                    exon_openers[sites[next_opener, FRAME]] = next_opener
            next_opener += 1
        while sites[next_donor, POSITION] <= position - len(short_introns):
            if sites[next_donor, KIND] in (DONOR, INTRON_ENTRY):
                own_phase = sites[next_donor, PHASE]
                prefix = sites[next_donor, CODON_PART] // 4
                opened = best[next_donor] + (cut_intron_refund if sites[next_donor, KIND] != DONOR else 0.0)
                for line in range(len(long_slopes)):
                    score = opened + long_openings[line] - long_slopes[line] * sites[next_donor, POSITION]
                    if score > long_scores[own_phase, prefix, line]:
                        long_scores[own_phase, prefix, line] = score
                        long_openers[own_phase, prefix, line] = next_donor
            next_donor += 1

        score = -np.inf
        if kind in (START, EXON_ENTRY, INTRON_ENTRY):
            score = between_genes
            previous[site] = last_end
        elif EXON_SIDES[kind] > 0:
            opener = exon_openers[sites[site, FRAME]]
            if opener != _NONE and sites[opener, OPEN_FRAME] == sites[site, OPEN_FRAME]:
                score = best[opener]
                previous[site] = opener
        else:
            is_cut = kind != ACCEPTOR
            part = sites[site, CODON_PART]
            for own_phase in range(0 if is_cut else phase, 3 if is_cut else phase + 1):
                for prefix in range(_PREFIXES):
                    if long_openers[own_phase, prefix, 0] == _NONE or _joins_to_stop(
                        4 * prefix, part, is_stop
                    ):
                        continue
                    for line in range(len(long_slopes)):
                        own = long_scores[own_phase, prefix, line] + long_slopes[line] * position
                        own += cut_intron_refund if is_cut else 0.0
                        if own > score:
                            score = own
                            previous[site] = long_openers[own_phase, prefix, line]
            for donor in range(next_donor, site):
                if sites[donor, KIND] not in (DONOR, INTRON_ENTRY) or not (
                    is_cut or sites[donor, PHASE] == phase
                ):
                    continue
                own = best[donor]
                if sites[donor, KIND] == DONOR and not is_cut:
                    own += short_introns[position - sites[donor, POSITION]]
                if own > score and not _joins_to_stop(sites[donor, CODON_PART], part, is_stop):
                    score = own
                    previous[site] = donor

        for column in range(evidence.shape[1]):
            score += weights[kind, column] * evidence[site, column]
        best[site] = score
        if kind in (END, EXON_EXIT, INTRON_EXIT) and score > between_genes:
            between_genes = score
            last_end = site

    count = 0
    while last_end != _NONE:
        path[count] = last_end
        last_end = previous[last_end]
        count += 1
    return count
