"""Find the genes of noisy reads: learn each genome's codons and rates of error, and decode with those."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from operator import attrgetter

import numpy as np

from cdsift.calling.frameshifts.correction import Corrected
from cdsift.calling.frameshifts.decoder import Paths, Words
from cdsift.calling.frameshifts.learning import learn, learned_errors
from cdsift.calling.frameshifts.model import FrameshiftModel, PathWeights, ScanRule
from cdsift.calling.frameshifts.parts import Parts
from cdsift.calling.frameshifts.weights import ErrorRates, GeneGrammar, general_grammar
from cdsift.core.arrays import Floats, Ints, Mask
from cdsift.core.dna import Sequences
from cdsift.core.gene import Gene
from cdsift.core.genetic_code import GeneticCode
from cdsift.core.parallel import map_threads
from cdsift.genes import masking, survey_kernels
from cdsift.genes.bins import REVERSE_TETRAMER, bin_contigs
from cdsift.genes.layout import Cuts, Layout, canonical_strands
from cdsift.genes.model import GeneModel
from cdsift.genes.noisy.codes import choose_codes
from cdsift.genes.noisy.evidence import class_errors, sample_windows
from cdsift.genes.settings import GeneFinderSettings
from cdsift.genes.unspliced.finder import Contigs, find_unspliced_genes

_BATCH_BASES = 200_000
_STRAYS = -1
"""In place of the number of a bin that is too small to learn from."""


@dataclass(frozen=True)
class NoisyGenes:
    """A value for each sequence."""

    genes: list[list[Gene]]
    code_numbers: Ints
    bins: Ints
    indel_rates: Floats
    substitution_rates: Floats


def _tetramers_and_masks(sequences: Sequences, model: GeneModel, threads: int) -> tuple[Ints, Ints]:
    """Return each sequence's tetramers on both strands, and rows of sequence, start and end for what holds no gene."""
    is_reversed = canonical_strands(sequences)
    lengths = sequences.lengths

    def measure(cuts: Cuts) -> tuple[Ints, Ints]:
        layout = Layout.of(sequences, is_reversed, cuts, model.settings.shortest_gap)
        count = len(cuts.rows)
        tetramers = np.zeros((count, len(REVERSE_TETRAMER)), np.int32)
        ends = layout.strand_ends[:count]
        survey_kernels.count_tetramers(
            layout.triplets, layout.offsets, ends, tetramers, np.empty(count, np.int32)
        )
        rna = masking.ribosomal_rna(layout.bases, layout.offsets, model)
        spans = np.vstack((rna, masking.crispr_arrays(layout.bases, model)))
        pieces = np.searchsorted(layout.offsets, spans[:, 1]) - 1
        rows = cuts.rows[pieces]
        spans = (spans - layout.offsets[pieces, None]).clip(0, lengths[rows, None])
        spans = np.where(is_reversed[rows, None], lengths[rows, None] - spans[:, ::-1], spans)
        return tetramers + tetramers[:, REVERSE_TETRAMER], np.column_stack((rows, spans))

    zeros = np.zeros_like(lengths)
    whole = Cuts(np.arange(len(lengths)), zeros, lengths, zeros, lengths)
    tetramers, spans = zip(*map_threads(measure, whole.batches(), threads), strict=True)
    return np.vstack(tetramers), np.vstack(spans)


def _groups(*keys: Ints) -> list[Ints]:
    """The rows that agree in all the keys."""
    numbers = np.unique(np.column_stack(keys), axis=0, return_inverse=True)[1].ravel()
    order = np.argsort(numbers, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1)


def _learned(
    sequences: Sequences,
    block_bases: int,
    general: GeneGrammar,
    errors: ErrorRates,
    is_one_genome: bool,
    rule: ScanRule,
) -> tuple[GeneGrammar, ErrorRates]:
    bases = min(rule.learning_bases, int(sequences.lengths.sum()) * rule.block_learning_bases // block_bases)
    _, windows = sample_windows(sequences, rule.window, bases, len(sequences) + rule.most_windows)
    words = Words.of(windows, general)
    if is_one_genome:
        # A mixture has many bins, and building their tables twice would take a fifth of its time.
        is_one_of_many = block_bases > rule.block_learning_bases and bases < rule.learning_bases // 2
        return learn(words, general, errors, 1 if is_one_of_many else rule.learning_rounds)
    return general, learned_errors(words.expected_counts(general, errors), general, errors)


def _paths(
    parts: Parts, grammar: GeneGrammar, errors: ErrorRates, weights: PathWeights, threads: int
) -> Iterator[Paths]:
    def decode(batch: Parts) -> Paths:
        paths = Words.of(batch.sequences, grammar).best_paths(grammar, errors, weights)
        return paths.placed(batch.rows, batch.offsets)

    numbers = np.cumsum(parts.sequences.lengths) // _BATCH_BASES
    return map_threads(decode, [parts[rows] for rows in _groups(numbers) if len(rows)], threads)


def _genes_of(
    paths: Paths, code: GeneticCode, indels: float, model: FrameshiftModel
) -> Iterator[tuple[int, Gene]]:
    rule = model.settings.scan.gene_odds
    scores = rule.base + rule.frame_chance * paths.frame_chances + rule.root_of_indels * np.sqrt(indels)
    scores += rule.log_length * np.log(paths.ends - paths.starts)
    lasts = np.cumsum(paths.join_counts)
    firsts = lasts - paths.join_counts
    starts = np.insert(paths.joins[:, 1], firsts, paths.starts)
    ends = np.insert(paths.joins[:, 0], lasts, paths.ends)
    segments = list(zip(starts.tolist(), ends.tolist(), strict=True))
    columns = (
        paths.rows,
        firsts + np.arange(len(firsts)),
        paths.join_counts,
        np.where(paths.is_reverse, "-", "+"),
        paths.has_start,
        paths.has_stop,
        scores.round(2),
    )
    for row, first, joins, strand, has_start, has_stop, score in zip(
        *(column[scores > rule.weakest].tolist() for column in columns), strict=True
    ):
        own = tuple(segments[first : first + joins + 1])
        yield row, Gene(own, strand, code, 0, has_start, has_stop, score, joins)


def _as_given(found: list[list[Gene]], corrected: Corrected) -> Iterator[tuple[int, Gene]]:
    """Each gene of the corrected sequences, with its row and segments on those that were given."""
    genes = [gene for own in found for gene in own]
    owners = np.arange(len(found)).repeat([len(own) for own in found])
    blocks = corrected.blocks_of_laps(2)
    spans = np.array([gene.segments[0] for gene in genes], np.int64).reshape(-1, 2)
    block_starts, block_ends = blocks.starts.tolist(), blocks.ends.tolist()
    columns = (corrected.rows[owners], *blocks.locate(owners, *spans.T))
    for gene, row, first, last, start, end in zip(genes, *(one.tolist() for one in columns), strict=True):
        starts, ends = [start, *block_starts[first + 1 : last + 1]], [*block_ends[first:last], end]
        yield row, replace(gene, segments=tuple(zip(starts, ends, strict=True)), corrections=last - first)


def find_noisy_genes(
    sequences: Sequences,
    classes: Ints,
    is_circular: Mask,
    settings: GeneFinderSettings,
    gene_model: GeneModel,
    model: FrameshiftModel,
) -> NoisyGenes:
    """Return the genes of sequences that were judged to be of these classes of error rate."""
    rule = model.settings.scan
    count = len(sequences)
    tetramers, masks = _tetramers_and_masks(sequences, gene_model, settings.threads)
    bins = bin_contigs(tetramers, gene_model.settings) if settings.adapt else np.zeros(count, np.int64)
    sizes = np.bincount(bins, sequences.lengths)
    pooled = np.where(
        sizes[bins] < min(rule.smallest_bin_share * sizes.sum(), rule.smallest_bin), _STRAYS, bins
    )
    expected = class_errors(model)
    numbers = np.full(count, settings.genetic_code.number if settings.genetic_code else 0)
    if settings.genetic_code is None:
        for rows in _groups(classes, pooled if settings.adapt else np.arange(count)):
            numbers[rows] = choose_codes(sequences[rows], expected[classes[rows[0]]].indels, model)

    found = NoisyGenes([[] for _ in range(count)], numbers, bins, np.empty(count), np.empty(count))
    parts = Parts.of(sequences, model.settings.shortest_gap, masks)
    # In the order of the canonical strand, so that the same are learned from whichever strand is given.
    directions = np.where(canonical_strands(sequences), -1, 1)[parts.rows]
    parts = parts[np.lexsort((directions * parts.offsets, parts.rows))]
    is_corrected = np.zeros(count, bool)
    corrections: list[Paths] = []
    for rows in _groups(classes, pooled, numbers):
        code = GeneticCode.numbered(int(numbers[rows[0]]))
        grammar = general_grammar(model, "microbe", code)
        errors = expected[classes[rows[0]]]
        own = parts[np.isin(parts.rows, rows, kind="table")]
        if settings.adapt:
            is_one_genome = pooled[rows[0]] != _STRAYS
            grammar, errors = _learned(own.sequences, int(sizes.sum()), grammar, errors, is_one_genome, rule)
        found.indel_rates[rows] = errors.indels
        found.substitution_rates[rows] = errors.substitutions
        if errors.indels < rule.highest_rate_to_correct:
            is_corrected[rows] = True
            corrections += _paths(own, grammar, errors, rule.path, settings.threads)
            continue
        for paths in _paths(own, grammar, errors, model.settings.path, settings.threads):
            for row, gene in _genes_of(paths, code, errors.indels, model):
                found.genes[row].append(gene)

    if is_corrected.any():
        rows = np.flatnonzero(is_corrected)
        corrected = Corrected.of(sequences, rows, corrections)
        own_bins = np.unique(100 * bins[rows] + numbers[rows], return_inverse=True)[1]
        contigs = Contigs(
            corrected.sequences, is_circular[rows], numbers[rows], ~is_corrected[rows], own_bins
        )
        genes = find_unspliced_genes(contigs, gene_model, settings.adapt, settings.threads)
        for row, gene in _as_given(genes, corrected):
            found.genes[row].append(gene)
    for own_genes in found.genes:
        own_genes.sort(key=attrgetter("start", "end"))
    return found
