"""Choose the genes of long records from their ORFs."""

from dataclasses import dataclass

import numpy as np

from cdsift.calling.gaps import between_unknown_runs
from cdsift.calling.orfs import frame_kernels
from cdsift.calling.orfs.candidates import Orfs
from cdsift.calling.orfs.model import OrfModel, OrfSettings
from cdsift.calling.orfs.open_ends import Doubts, OpenEnds, SampleGenes, fit_open_ends
from cdsift.calling.orfs.ranking import Ranking, best_of_each
from cdsift.core.arrays import Floats, Ints, Mask
from cdsift.core.dna import Sequences
from cdsift.core.gene_columns import GeneColumns
from cdsift.core.genetic_code import UNKNOWN_CODON, GeneticCode


@dataclass(frozen=True)
class _Parts:
    """Genes, or their parts between runs of N. Offsets are on the record."""

    orfs: Ints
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
    odds: Floats
    gains: Floats

    def __getitem__(self, chosen: Ints | Mask) -> "_Parts":
        return _Parts(*(column[chosen] for column in vars(self).values()))


def _agrees(parts: _Parts, scored: GeneColumns) -> Mask:
    """Whether each overlaps, in the same frame, what was scored of its record."""
    starts = scored.starts[parts.rows]
    is_in_frame = (parts.is_reverse == scored.is_reverse[parts.rows]) & ((parts.lefts - starts) % 3 == 0)
    return np.asarray(is_in_frame & (parts.lefts < scored.ends[parts.rows]) & (starts < parts.rights))


class _Choices:
    """The ranked ORFs of some records, in the pieces between their runs of N."""

    def __init__(self, sequences: Sequences, both_strands: bool, code: GeneticCode, model: OrfModel) -> None:
        self.row_of_piece, self.pieces = between_unknown_runs(sequences, model.settings.shortest_gap)
        self.piece_offsets = self.pieces.starts - sequences.starts[self.row_of_piece]
        self.orfs = Orfs(self.pieces, both_strands, code, model)
        self.ranking = Ranking.of(self.orfs, model)


def _chosen_parts(
    choices: _Choices, scored: GeneColumns, open_ends: OpenEnds, settings: OrfSettings
) -> tuple[_Parts, Mask]:
    """The likely ORFs that leave room for one another, from left to right; and which is its record's likeliest."""
    orfs = choices.orfs
    ranking = choices.ranking
    odds = ranking.gene_odds
    is_cut = ranking.open_odds > 0
    is_cut[np.isfinite(ranking.open_odds)] = (
        open_ends.odds(Doubts.of(orfs, ranking, np.arange(len(orfs)))) > 0
    )
    places = np.where(is_cut, orfs.firsts, ranking.places)
    lefts, rights = orfs.dna.forward_spans(orfs.strands, places, orfs.ends)
    own_pieces = orfs.strands >> 1
    shifts = (choices.piece_offsets - orfs.dna.edges[:-1:2])[own_pieces]
    parts = _Parts(
        orfs=np.arange(len(orfs)),
        rows=choices.row_of_piece[own_pieces],
        pieces=own_pieces,
        is_reverse=orfs.strands & 1 == 1,
        lefts=lefts + shifts,
        rights=rights + shifts,
        has_start=ranking.has_start & ~is_cut,
        has_stop=orfs.has_stop,
        is_open=orfs.is_open,
        open_places=orfs.dna.forward_places(orfs.strands, orfs.firsts) + shifts,
        odds=odds,
        gains=orfs.gains,
    )
    # The record is called coding, so its likeliest ORF is a gene however low its odds.
    is_likeliest = np.zeros(len(odds), bool)
    is_likeliest[best_of_each(parts.rows, odds + settings.agreement_odds * _agrees(parts, scored))] = True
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


def learn_open_ends(
    sequences: Sequences, scored: GeneColumns, both_strands: bool, code: GeneticCode, model: OrfModel
) -> OpenEnds:
    """Return what a sample's coding records teach of their 5' ends. It takes enough that have one gene."""
    choices = _Choices(sequences, both_strands, code, model)
    parts, _ = _chosen_parts(choices, scored, OpenEnds(), model.settings)
    # Weaker ones may be non-coding RNAs that were called by mistake.
    parts = parts[
        (np.bincount(parts.rows)[parts.rows] == 1) & (parts.gains >= model.settings.weakest_teacher)
    ]
    if len(parts.rows) < model.settings.fewest_transcripts:
        return OpenEnds()
    own = choices.pieces[parts.pieces].packed()
    size = len(own.letters)
    along_genes = Sequences(
        np.concatenate((own.letters, own.reverse_complement().letters)),
        np.where(parts.is_reverse, 2 * size - own.ends, own.starts),
        np.where(parts.is_reverse, 2 * size - own.starts, own.ends),
    )
    orfs = choices.orfs
    origins = orfs.dna.edges[orfs.strands]
    offsets = [(places - origins)[parts.orfs] for places in (orfs.firsts, choices.ranking.places, orfs.ends)]
    genes = SampleGenes(along_genes, offsets[0], offsets[1], offsets[2], parts.has_start & ~parts.is_open)
    return fit_open_ends(genes, Doubts.of(orfs, choices.ranking, parts.orfs), code, model)


def find_genes(
    sequences: Sequences,
    scored: GeneColumns,
    both_strands: bool,
    code: GeneticCode,
    model: OrfModel,
    open_ends: OpenEnds,
) -> GeneColumns:
    """Return the genes of sequences that are called coding. One with no candidate ORF has none.

    `scored` has one gene for each sequence, in the frame that the call rests on. A sequence's main gene is the one
    with the most coding evidence, and its others follow from left to right.
    """
    choices = _Choices(sequences, both_strands, code, model)
    parts, is_likeliest = _chosen_parts(choices, scored, open_ends, model.settings)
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
    is_other[best_of_each(genes.rows[kept], np.add.reduceat(parts.gains, firsts)[kept])] = False
    return genes[kept[np.lexsort((is_other, genes.rows[kept]))]]
