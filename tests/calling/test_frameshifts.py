"""The frameshift decoder, against a slow obvious version and against the rules that any path must keep."""

import random
from collections import defaultdict

import numpy as np
import pytest

from cdsift.calling.frameshifts import decoder_kernels as kernels
from cdsift.calling.frameshifts.correction import Corrected
from cdsift.calling.frameshifts.decoder import Words
from cdsift.calling.frameshifts.model import PathWeights, bundled_frameshift_model
from cdsift.calling.frameshifts.parts import Parts
from cdsift.calling.frameshifts.weights import ErrorRates, general_grammar, step_weights
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import TABLE_NUMBERS, GeneticCode
from cdsift.formats.sequences import read_genome
from tests.builders import EXAMPLE, fasta, random_dna, revcomp

ARCHAEON = next(read_genome(EXAMPLE / "methanosarcina.fa.gz"))[1][:60_000].tobytes().decode()
ERRORS = ErrorRates(0.01, 0.02, 0.005)


def grammar_of(table=11):
    return general_grammar(bundled_frameshift_model(), "microbe", GeneticCode.numbered(table))


def slow_log_odds(words, grammar):
    """The forward algorithm, as a sum over a list of every step."""
    weights, gaps, at_edge = step_weights(grammar, ERRORS)
    size = int(words.lengths[0])
    tables = weights.reshape(-1, kernels.COLUMNS).astype(float)[words.words[:, words.offsets[0] :]]
    kinds = {"++": kernels.TANDEM, "--": kernels.TANDEM, "+-": kernels.FACING, "-+": kernels.PARTING}
    stay, door, edge = ({name: row[kind] for name, kind in kinds.items()} for row in gaps)

    def weight(strand, column, left, right):
        table, end = (tables[0], right) if strand == "+" else (tables[1], size - left)
        sites = range(
            end - kernels.UPSTREAM_NEAREST, end - kernels.UPSTREAM_NEAREST - kernels.UPSTREAM_PLACES, -1
        )
        upstream = np.mean([table[site, kernels.UPSTREAM] if site >= 0 else 1 for site in sites])
        return table[end, column] * (upstream if column in (kernels.START, kernels.COUPLED) else 1)

    sums = defaultdict(float, {(0, gap): edge[gap] for gap in kinds})
    sums |= {(place, strand): at_edge for place in range(3) for strand in "+-"}
    ends = {"+": (kernels.START, kernels.STOP), "-": (kernels.STOP, kernels.START)}
    for at in range(size):
        for gap in kinds:
            before, after = gap
            sums[at + 1, gap] += sums[at, gap] * stay[gap]
            if at + 3 <= size:
                sums[at + 3, after] += sums[at, gap] * door[gap] * weight(after, ends[after][0], at, at + 3)
                sums[at + 3, gap] += (
                    sums[at, before] * door[gap] * weight(before, ends[before][1], at, at + 3)
                )
        for column, length in (
            (kernels.DELETED, 2),
            (kernels.CODON, 3),
            (kernels.INSERTED, 4),
            (kernels.COUPLED, 5),
        ):
            for strand in "+-" if at + length <= size else "":
                sums[at + length, strand] += sums[at, strand] * weight(strand, column, at, at + length)
    in_genes = sum(sums[size - back, strand] for back in range(3) for strand in "+-")
    return np.log(at_edge * in_genes + sum(sums[size, gap] * edge[gap] for gap in kinds))


@pytest.mark.parametrize("text", [ARCHAEON[3000:4500], random_dna(300), "ATGAAACCC", "GCTGAA" * 150])
def test_the_sum_over_paths_is_that_of_a_slow_version(text):
    grammar = grammar_of()
    words = Words.of(Sequences.of([text]), grammar)
    assert words.likelihoods(grammar, ERRORS)[0] == pytest.approx(slow_log_odds(words, grammar), abs=1e-2)


def test_words_are_the_last_six_bases_of_each_strand():
    text = min(ARCHAEON[:200], revcomp(ARCHAEON[:200]))
    words = Words.of(Sequences.of([revcomp(text)]), grammar_of())
    for strand, own in enumerate((text, revcomp(text))):
        expected = [
            int(own[end - 6 : end].translate(str.maketrans("ACGT", "0123")), 4) for end in range(6, 201)
        ]
        assert (words.words[strand, words.offsets[0] + 6 :][:195] % kernels.HEXAMERS).tolist() == expected


@pytest.mark.parametrize("table", TABLE_NUMBERS)
def test_any_gene_is_whole_codons_with_no_stop_once_corrected(table):
    chance = random.Random(table)
    texts = [ARCHAEON[start : start + chance.randrange(3000)] for start in chance.sample(range(50_000), 6)]
    texts = ["".join(base for base in text if chance.random() > 0.03) for text in texts]
    texts += ["", "A", "ATGTAA", "A" * 900, "GCTGAA" * 3000, random_dna(1000, table)]
    sequences = Sequences.of(texts)
    grammar = grammar_of(table)
    paths = Words.of(sequences, grammar).best_paths(grammar, ERRORS, PathWeights(shares_bases=table % 2 == 1))
    assert len(paths.joins) > 20
    joins = np.split(paths.joins, np.cumsum(paths.join_counts))
    for gene, row in enumerate(paths.rows):
        bounds = [paths.starts[gene], *joins[gene].ravel(), paths.ends[gene]]
        segments = list(zip(bounds[::2], bounds[1::2], strict=True))
        assert all(0 <= start < end <= len(texts[row]) for start, end in segments)
        cds = "".join(texts[row][start:end] for start, end in segments)
        protein = grammar.code.translate(revcomp(cds) if paths.is_reverse[gene] else cds)
        assert len(cds) % 3 == 0
        assert len(cds) <= paths.ends[gene] - paths.starts[gene]
        assert "*" not in protein[:-1]
        assert protein.endswith("*") == paths.has_stop[gene]


def test_corrected_sequences_are_their_blocks_joined():
    texts = ["".join(base for at, base in enumerate(ARCHAEON[:9000]) if at % 97), "", ARCHAEON[9000:12_000]]
    sequences = Sequences.of(texts)
    paths = Words.of(sequences, grammar_of()).best_paths(grammar_of(), ERRORS, PathWeights())
    assert len(paths.joins) > 20
    corrected = Corrected.of(sequences, np.arange(len(texts)), [paths])
    blocks = corrected.blocks
    spans = zip(blocks.starts, blocks.ends, strict=True)
    for text, count, found in zip(texts, blocks.counts, corrected.sequences.texts(), strict=True):
        assert found == "".join(text[slice(*next(spans))] for _ in range(count))


def test_parts_leave_out_long_runs_of_n_within_each_sequence():
    texts = ["NNNACGTNNNN", "NNNNGGNNNNNNTT", "", "NNNNNN", "NNNNNNACCCCCA"]
    parts = Parts.of(Sequences.of(texts), 6, np.array([[4, 8, 10]]))
    assert parts.sequences.texts() == ["NNNACGTNNNN", "NNNNGG", "TT", "AC", "CCA"]
    assert parts.rows.tolist() == [0, 1, 1, 4, 4]
    assert parts.offsets.tolist() == [0, 0, 12, 6, 10]


def test_a_few_broken_genes_among_many_noncoding_records_do_not_make_a_sample_noisy(shell):
    """As in a file that begins with long non-coding RNAs, of which those called coding look like noisy mRNAs."""
    noisy = "".join(base for at, base in enumerate(ARCHAEON[:60_000]) if at % 97)
    broken = [noisy[start : start + 2000] for start in range(0, 58_000, 2000)]
    shell("coding-score - -o a.tsv", input=fasta(broken).encode())
    assert "indels" in shell.summary
    shell(
        "coding-score - -o a.tsv",
        input=fasta(broken + [random_dna(600, seed) for seed in range(150)]).encode(),
    )
    assert "indels" not in shell.summary
