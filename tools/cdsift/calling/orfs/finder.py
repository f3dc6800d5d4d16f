"""Choose the genes of long records from their ORFs."""

from dataclasses import dataclass

import numpy as np

from cdsift.calling.gaps import between_unknown_runs
from cdsift.calling.orfs import frame_kernels, start_kernels
from cdsift.calling.orfs.candidates import Orfs
from cdsift.calling.orfs.model import OrfModel, OrfSettings
from cdsift.core.arrays import Floats, Ints, Mask, expand
from cdsift.core.dna import Sequences
from cdsift.core.gene_columns import GeneColumns
from cdsift.core.genetic_code import UNKNOWN_CODON, GeneticCode


@dataclass(frozen=True)
class _Parts:
    """Genes, or their parts between runs of N. Offsets are on the record."""

    rows: Ints
    pieces: Ints
    """Numbers the stretches between runs of N, over all the records."""
    is_reverse: Mask
    lefts: Ints
    rights: Ints
    has_start: Mask
    has_stop: Mask
    is_open: Mask
    """Whether its frame has no stop codon upstream in its piece."""
    open_places: Ints
    """Where it would then begin."""
    open_chances: Floats
    odds: Floats
    gains: Floats

    def __getitem__(self, chosen: Ints | Mask) -> "_Parts":
        return _Parts(*(column[chosen] for column in vars(self).values()))


def _best_of_each(groups: Ints, values: Floats) -> Ints:
    """The index of the first highest value in each run of one group."""
    if not len(groups):
        return groups
    firsts = np.flatnonzero(np.diff(groups, prepend=-1))
    highest = np.maximum.reduceat(values, firsts).repeat(np.diff(firsts, append=len(groups)))
    best = np.flatnonzero(values == highest)
    return best[np.diff(groups[best], prepend=-1) != 0]


def _best_starts(orfs: Orfs, model: OrfModel, open_odds: float) -> tuple[Ints, Mask, Floats, Floats]:
    """For each ORF: its likeliest start, whether that is a start codon, and the log odds that it is a gene.

    Last comes the chance that it begins before its sequence does. Only the choice of start heeds `open_odds`.
    """
    found = []
    for starts in orfs.starts():
        values = starts.inputs
        for layer in model.layers:
            outputs = np.empty((len(values), layer.shape[1]), np.float32)
            start_kernels.apply_layer(values, layer, -np.inf if layer is model.layers[-1] else 0.0, outputs)
            values = outputs
        ranks, odds = values.T.astype(float)
        owners, _ = expand(starts.counts)
        is_open = starts.kinds == start_kernels.OPEN
        best = _best_of_each(owners, ranks + open_odds * is_open)
        chances = np.exp(ranks - ranks[best][owners])
        chances /= np.bincount(owners, chances)[owners]
        has_start = starts.kinds[best] < start_kernels.OPEN
        means = [np.bincount(owners, chances * column) for column in (odds, is_open)]
        found.append((starts.places[best], has_start, *means))
    places, has_start, odds, open_chances = map(np.concatenate, zip(*found, strict=True))
    return places, has_start, odds, open_chances


def _agrees(parts: _Parts, scored: GeneColumns) -> Mask:
    """Whether each overlaps, in the same frame, what was scored of its record."""
    starts = scored.starts[parts.rows]
    is_in_frame = (parts.is_reverse == scored.is_reverse[parts.rows]) & ((parts.lefts - starts) % 3 == 0)
    return np.asarray(is_in_frame & (parts.lefts < scored.ends[parts.rows]) & (starts < parts.rights))


def _chosen_parts(
    sequences: Sequences,
    scored: GeneColumns,
    both_strands: bool,
    code: GeneticCode,
    model: OrfModel,
    open_odds: float,
) -> tuple[_Parts, Mask]:
    """The likely ORFs that leave room for one another, from left to right; and which is its record's likeliest."""
    settings = model.settings
    row_of_piece, pieces = between_unknown_runs(sequences, settings.shortest_gap)
    orfs = Orfs(pieces, both_strands, code, model)
    places, has_start, odds, open_chances = _best_starts(orfs, model, open_odds)
    lefts, rights = orfs.dna.forward_spans(orfs.strands, places, orfs.ends)
    own_pieces = orfs.strands >> 1
    shifts = (pieces.starts - sequences.starts[row_of_piece] - orfs.dna.edges[:-1:2])[own_pieces]
    parts = _Parts(
        rows=row_of_piece[own_pieces],
        pieces=own_pieces,
        is_reverse=orfs.strands & 1 == 1,
        lefts=lefts + shifts,
        rights=rights + shifts,
        has_start=has_start,
        has_stop=orfs.has_stop,
        is_open=orfs.is_open,
        open_places=orfs.dna.forward_places(orfs.strands, orfs.firsts) + shifts,
        open_chances=open_chances,
        odds=odds,
        gains=orfs.gains,
    )
    # The record is called coding, so its likeliest ORF is a gene however low its odds.
    is_likeliest = np.zeros(len(odds), bool)
    is_likeliest[_best_of_each(parts.rows, odds + settings.agreement_odds * _agrees(parts, scored))] = True
    likely = np.flatnonzero(is_likeliest | (odds > settings.weakest_continuation))
    likely = likely[np.argsort(lefts[likely], kind="stable")]
    is_kept = np.zeros(len(likely), bool)
    frame_kernels.drop_overlapping(
        lefts[likely],
        rights[likely],
        np.maximum.accumulate(rights[likely]),
        np.lexsort((-odds[likely], ~is_likeliest[likely])),
        settings.longest_overlap,
        is_kept,
    )
    return parts[likely[is_kept]], is_likeliest[likely[is_kept]]


def _bridged(parts: _Parts, settings: OrfSettings) -> tuple[Mask, Ints, Ints]:
    """Joins the parts that are open towards the same run of N. Returns which follow another, and their new ends.

    The run is translated as X, less the one or two N that would put the next part out of frame.
    """
    open_lefts = np.where(parts.is_reverse, parts.lefts, parts.open_places)
    open_rights = np.where(parts.is_reverse, parts.open_places, parts.rights)
    distances = open_lefts[1:] - open_rights[:-1]
    follows = np.zeros(len(parts.rows), bool)
    follows[1:] = (
        (np.diff(parts.rows) == 0)
        & (np.diff(parts.pieces) == 1)
        & (parts.is_reverse[1:] == parts.is_reverse[:-1])
        & np.where(parts.is_reverse, parts.is_open, ~parts.has_stop)[:-1]
        & np.where(parts.is_reverse, ~parts.has_stop, parts.is_open)[1:]
        & (distances <= settings.longest_bridged_gap)
    )
    before = np.flatnonzero(follows) - 1
    lefts = parts.lefts.copy()
    rights = parts.rights.copy()
    rights[before] = open_rights[before] + 3
    lefts[before + 1] = rights[before] + distances[before] % 3
    return follows, lefts, rights


def fit_open_odds(
    sequences: Sequences, scored: GeneColumns, both_strands: bool, code: GeneticCode, model: OrfModel
) -> float:
    """Return the log odds by which a CDS that lacks its start is commoner in this sample than it was in training.

    Few of a reference's transcripts lack it, and many of an assembly's. One transcript often cannot tell.
    """
    settings = model.settings
    parts, _ = _chosen_parts(sequences, scored, both_strands, code, model, 0.0)
    chances = parts.open_chances[np.bincount(parts.rows)[parts.rows] == 1]
    if len(chances) < settings.fewest_transcripts:
        return 0.0
    # Whole numbers will do, and then the parts of one sample mostly agree.
    shifts = np.arange(-settings.most_open_odds, settings.most_open_odds + 1)
    gains = np.expm1(shifts)[:, None]
    likelihoods = np.log1p(gains * chances) - np.log1p(gains * settings.open_share)
    return float(shifts[likelihoods.sum(axis=1).argmax()])


def find_genes(
    sequences: Sequences,
    scored: GeneColumns,
    both_strands: bool,
    code: GeneticCode,
    model: OrfModel,
    open_odds: float,
) -> GeneColumns:
    """Return the genes of sequences that are called coding. One with no candidate ORF has none.

    `scored` has one gene for each sequence, in the frame that the call rests on. A sequence's main gene is the one
    with the most coding evidence, and its others follow from left to right. `open_odds` is from `fit_open_odds`.
    """
    parts, is_likeliest = _chosen_parts(sequences, scored, both_strands, code, model, open_odds)
    if not len(is_likeliest):
        return scored[np.arange(0)]
    follows, lefts, rights = _bridged(parts, model.settings)
    firsts = np.flatnonzero(~follows)
    lasts = np.append(firsts[1:], len(follows)) - 1
    is_reverse = parts.is_reverse[firsts]
    opens_segment = ~follows | (lefts != np.roll(rights, 1))
    genes = GeneColumns(
        rows=parts.rows[firsts],
        is_reverse=is_reverse,
        has_start=parts.has_start[np.where(is_reverse, lasts, firsts)],
        has_stop=parts.has_stop[np.where(is_reverse, firsts, lasts)],
        scores=np.maximum.reduceat(parts.odds, firsts).astype(float),
        code_numbers=np.full(len(firsts), code.number),
        doubtful_stops=np.full(len(firsts), UNKNOWN_CODON, np.uint8),
        corrections=np.zeros(len(firsts), np.int64),
        segment_counts=np.add.reduceat(opens_segment, firsts),
        segment_starts=lefts[opens_segment],
        segment_ends=rights[np.roll(opens_segment, -1)],
    )
    is_sure = genes.scores > model.settings.weakest_further_gene
    is_sure |= np.bincount(genes.rows, is_sure)[genes.rows] >= model.settings.fewest_sure_genes
    is_sure &= genes.has_start & genes.has_stop | (
        genes.ends - genes.starts >= model.settings.shortest_further_part
    )
    kept = np.flatnonzero(is_sure | np.logical_or.reduceat(is_likeliest, firsts))
    is_other = np.ones(len(kept), bool)
    is_other[_best_of_each(genes.rows[kept], np.add.reduceat(parts.gains, firsts)[kept])] = False
    return genes[kept[np.lexsort((is_other, genes.rows[kept]))]]
