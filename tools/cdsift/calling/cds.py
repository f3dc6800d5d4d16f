"""Find the CDS of the records that a model calls coding.

A read's CDS is placed in the frame that was scored. A longer record's are chosen from all its ORFs, in `orfs`.
"""

from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from cdsift.calling import cds_kernels
from cdsift.calling.code_choice import CodeChoice
from cdsift.calling.constants import GC_BINS
from cdsift.calling.frameshifts.records import Noise, correct_records
from cdsift.calling.gaps import between_unknown_runs
from cdsift.calling.orfs.finder import find_genes, learn_open_ends
from cdsift.calling.orfs.model import OrfSettings, bundled_orf_model
from cdsift.calling.orfs.open_ends import OpenEnds
from cdsift.calling.tables import Tables
from cdsift.core.arrays import Floats, Ints, Mask
from cdsift.core.dna import Sequences
from cdsift.core.gene_columns import GeneColumns
from cdsift.core.genetic_code import BACTERIAL, STANDARD, UNKNOWN_CODON, GeneticCode, codon_mask
from cdsift.models.interface import POSITIVE, Scores, Stretches


@lru_cache(maxsize=8)
def _gains(tables: Tables) -> Floats:
    """By GC bins by codons by the codons after them: what the later adds to a CDS, in nats."""
    search = tables.constants.cds_search
    odds = tables.by_gc.reshape(GC_BINS, 64, 64) / tables.steps_per_nat
    gains = np.zeros((GC_BINS, UNKNOWN_CODON + 1, UNKNOWN_CODON + 1), np.float32)
    gains[:, :-1, :-1] = search.pair_odds_weight * odds + search.codon_bonus_nats
    # The tables' own stop codons are amino acids in other codes, and then say nothing either way.
    gains[:, :, GeneticCode.numbered(tables.constants.inputs.genetic_code).is_stop] = 0
    return gains


def _start_costs(tables: Tables, code: GeneticCode) -> Floats:
    """By codons, in nats. It is infinite for those that start no gene."""
    is_methionine = codon_mask(code.codons_of("M"))
    costs = np.where(is_methionine, 0, tables.constants.cds_search.other_start_cost_nats)
    return np.where(code.is_start, costs, np.inf)


def _in_scored_frames(
    sequences: Sequences, scored: GeneColumns, gc_shares: Floats, tables: Tables, code: GeneticCode
) -> GeneColumns:
    """Cuts each stretch at the code's stop codons, extends its best part to the next, and finds its start codon."""
    search = tables.constants.cds_search
    genes = GeneColumns.of_spans(scored.starts, scored.ends, scored.is_reverse, scored.scores, code)
    cds_kernels.place_cds(
        sequences.letters,
        sequences.starts,
        sequences.lengths,
        genes.is_reverse,
        tables.gc_bin_of_percent[(100 * gc_shares).astype(np.int64)],
        _gains(tables),
        code.is_stop,
        _start_costs(tables, code),
        search.open_end_cost_nats,
        search.no_start_cost_nats,
        search.doubtful_stop_nats,
        tables.constants.stretch_search.longest_whole_record,
        genes.segment_starts,
        genes.segment_ends,
        genes.has_start,
        genes.has_stop,
        genes.doubtful_stops,
    )
    return genes


def _packed_rows(genes: GeneColumns, settings: OrfSettings) -> Ints:
    """The records whose genes lie as close together as a prokaryote's."""
    order = np.lexsort((genes.starts, genes.rows))
    is_close = genes.starts[order][1:] - genes.ends[order][:-1] < settings.shortest_eukaryotic_spacer
    is_close &= np.diff(genes.rows) == 0
    counts = np.bincount(genes.rows)
    close = np.bincount(genes.rows[1:], is_close, len(counts))
    return np.flatnonzero(
        (counts >= settings.fewest_packed_genes) & (close >= settings.packed_share * (counts - 1))
    )


@dataclass(frozen=True)
class Expectations:
    """What the user, or the first records of a sample, say of all its CDS. Only a stated code bears on scores."""

    codes: CodeChoice = CodeChoice()
    open_ends: OpenEnds = field(default_factory=OpenEnds)
    noise: Noise = Noise()


@dataclass(frozen=True)
class _CodingRecords:
    """The inserts of the records that are called coding, with what was scored of each as its gene."""

    sequences: Sequences
    scored: GeneColumns
    gc_shares: Floats
    is_ranked: Mask
    """Whether its genes are chosen by the ORF model: it is longer than a read, or has a run of N."""

    @classmethod
    def of(cls, sequences: Sequences, scores: Scores, rows: Ints, tables: Tables) -> "_CodingRecords":
        assert scores.stretches is not None
        found = scores.stretches
        settings = bundled_orf_model().settings
        lengths = sequences.lengths[rows]
        longest_read = tables.constants.stretch_search.longest_whole_record
        # A run of A that was cut off may have taken in part of an ATG, or of a TAA.
        margins = settings.tail_margin * (lengths > longest_read)
        shifts = np.maximum(found.insert_starts[rows] - margins, 0)
        ends = np.minimum(found.insert_ends[rows] + margins, lengths)
        scored = GeneColumns.of_spans(
            found.starts[rows] - shifts,
            found.ends[rows] - shifts,
            scores.strand[rows] < 0,
            scores.score[rows],
        )
        origins = sequences.starts[rows]
        coding = Sequences(sequences.letters, origins + shifts, origins + ends)
        row_of_piece, _ = between_unknown_runs(coding, settings.shortest_gap)
        is_ranked = coding.lengths > longest_read
        is_ranked |= np.bincount(row_of_piece, minlength=len(rows)) > 1
        return cls(coding, scored, found.gc_shares[rows], is_ranked)

    def __getitem__(self, rows: Ints) -> "_CodingRecords":
        return _CodingRecords(
            self.sequences[rows], self.scored.alone(rows), self.gc_shares[rows], self.is_ranked[rows]
        )


def _ranked_genes(
    sequences: Sequences, placed: GeneColumns, both_strands: bool, code: GeneticCode, expected: Expectations
) -> GeneColumns:
    """The genes that the ORF model finds. `placed` has each record's gene in the frame that was scored."""
    genes = find_genes(sequences, placed, both_strands, code, bundled_orf_model(), expected.open_ends)
    own = placed[genes.rows]
    return replace(
        genes,
        scores=np.where(genes.is_main, own.scores, genes.scores),
        doubtful_stops=np.where(genes.is_main, own.doubtful_stops, genes.doubtful_stops),
    )


def _suspects(sequences: Sequences, placed: GeneColumns, noise: Noise) -> Ints:
    """The rows that may need correcting: in a noisy sample, those with no frame too long to have its rate of errors.

    A file's first records can mislead, as non-coding RNAs that are called coding look like noisy mRNAs.
    """
    settings = bundled_orf_model().settings
    lengths = placed.ends - placed.starts
    expected_indels = (noise.errors.indels if noise.errors else 0) * (lengths - settings.chance_orf)
    is_intact = (expected_indels > settings.most_missing_indels) & (
        lengths > settings.intact_share * sequences.lengths
    )
    return np.flatnonzero(~is_intact)


def _long_records_genes(
    sequences: Sequences, placed: GeneColumns, both_strands: bool, code: GeneticCode, expected: Expectations
) -> GeneColumns:
    """As `_ranked_genes`, but a record with insertions or deletions is corrected first."""
    suspects = _suspects(sequences, placed, expected.noise)
    corrected = correct_records(sequences[suspects], code, expected.noise)
    noisy = suspects[corrected.rows]
    clean = np.delete(np.arange(len(sequences)), noisy)
    parts = [
        _ranked_genes(sequences[clean], placed.alone(clean), both_strands, code, expected).in_rows(clean)
    ]
    if len(noisy):
        # The frame that was scored says nothing of the corrected sequence.
        nowhere = np.zeros(len(noisy), np.int64)
        unplaced = GeneColumns.of_spans(nowhere, nowhere, nowhere < 0, placed.scores[noisy])
        found = _ranked_genes(corrected.sequences, unplaced, both_strands, code, expected)
        genes = found.through(corrected.blocks)
        parts.append(replace(genes, corrections=genes.segment_counts - found.segment_counts).in_rows(noisy))
    return GeneColumns.merged(parts)


def _genes_of(
    records: _CodingRecords, numbers: Ints, tables: Tables, both_strands: bool, expected: Expectations
) -> GeneColumns:
    """Each record's genes, by the genetic code of its number."""
    parts = [records.scored[numbers[:0]]]
    for number in np.flatnonzero(np.bincount(numbers)).tolist():
        code = GeneticCode.numbered(number)
        rows = np.flatnonzero(numbers == number)
        own = records[rows]
        genes = _in_scored_frames(own.sequences, own.scored, own.gc_shares, tables, code)
        if len(long := np.flatnonzero(own.is_ranked)):
            ranked = _long_records_genes(own.sequences[long], genes.alone(long), both_strands, code, expected)
            genes = genes.replaced_by(ranked.in_rows(long))
        parts.append(genes.in_rows(rows))
    return GeneColumns.merged(parts)


def _codes_of_contigs(records: _CodingRecords, genes: GeneColumns, codes: CodeChoice) -> tuple[Ints, Ints]:
    """The records whose several genes, as found by the standard code, call for another; and its number."""
    counts = np.bincount(genes.rows, genes.code_numbers == STANDARD.number, len(records.sequences))
    rows = np.flatnonzero(counts > 1)
    several = genes[counts[genes.rows] > 1]
    several = replace(several, rows=np.searchsorted(rows, several.rows))
    numbers = codes.numbers_by_all_genes(records.sequences[rows], several, records.gc_shares[rows])
    packed = _packed_rows(several, bundled_orf_model().settings)
    numbers[packed[numbers[packed] == STANDARD.number]] = BACTERIAL.number
    return rows[numbers != STANDARD.number], numbers[numbers != STANDARD.number]


def expectations_of(
    sample: Sequences, scores: Scores, tables: Tables, both_strands: bool, stated: GeneticCode | None
) -> Expectations:
    """Return what a sample's first records, which have these scores, say of its CDS."""
    coding = _CodingRecords.of(sample, scores, np.flatnonzero(scores.call == POSITIVE), tables)
    codes = (
        CodeChoice(stated)
        if stated
        else CodeChoice.of_sample(coding.sequences, coding.scored, coding.gc_shares)
    )
    long = coding[np.flatnonzero(coding.is_ranked)]
    model = bundled_orf_model()
    all_long = int((sample.lengths > tables.constants.stretch_search.longest_whole_record).sum())
    noise = Noise.of_sample(
        long.sequences, codes.commonest, coding_share=len(long.sequences) / max(all_long, 1)
    )
    if len(long.sequences) < model.settings.fewest_transcripts:
        return Expectations(codes, noise=noise)
    return Expectations(
        codes, learn_open_ends(long.sequences, long.scored, both_strands, codes.commonest, model), noise
    )


def _on_whole_records(genes: GeneColumns, offsets: Ints, found: Stretches) -> GeneColumns:
    """Moves each gene by its offset, and takes the codons of a tail off an end that has no start or stop codon."""
    starts = genes.segment_starts + offsets.repeat(genes.segment_counts)
    ends = genes.segment_ends + offsets.repeat(genes.segment_counts)
    firsts = genes.first_segments
    lasts = firsts + genes.segment_counts - 1

    def whole_codons(excess: Ints, segments: Ints) -> Ints:
        return np.clip(excess + 2, 0, (ends - starts)[segments] - 1) // 3 * 3

    is_left_open = ~np.where(genes.is_reverse, genes.has_stop, genes.has_start)
    is_right_open = ~np.where(genes.is_reverse, genes.has_start, genes.has_stop)
    starts[firsts] += is_left_open * whole_codons(found.insert_starts[genes.rows] - starts[firsts], firsts)
    ends[lasts] -= is_right_open * whole_codons(ends[lasts] - found.insert_ends[genes.rows], lasts)
    return replace(genes, segment_starts=starts, segment_ends=ends)


def is_near_miss(sequences: Sequences, scores: Scores, tables: Tables) -> Mask:
    """Return which long records score so well that their likeliest ORF is worth reporting, whatever their call."""
    is_long = sequences.lengths > tables.constants.stretch_search.longest_whole_record
    return np.asarray(is_long & (scores.score > bundled_orf_model().settings.lowest_searched_score))


def find_cds(
    sequences: Sequences, scores: Scores, tables: Tables, both_strands: bool, expected: Expectations
) -> GeneColumns:
    """Return one gene or more for each sequence that is called coding. The main one has the sequence's score."""
    rows = np.flatnonzero(scores.call == POSITIVE)
    coding = _CodingRecords.of(sequences, scores, rows, tables)
    numbers = expected.codes.numbers(coding.sequences, coding.scored, coding.gc_shares)
    genes = _genes_of(coding, numbers, tables, both_strands, expected)
    if len(genes) > len(rows) and not expected.codes.stated:
        contigs, numbers = _codes_of_contigs(coding, genes, expected.codes)
        genes = genes.replaced_by(
            _genes_of(coding[contigs], numbers, tables, both_strands, expected).in_rows(contigs)
        )
    genes = genes.in_rows(rows)
    offsets = np.zeros(len(sequences), np.int64)
    offsets[rows] = coding.sequences.starts - sequences.starts[rows]
    assert scores.stretches is not None
    return _on_whole_records(genes, offsets[genes.rows], scores.stretches)
