"""Gene accuracy, against cases worked by hand and against a slow version that lists every base."""

import random
from itertools import combinations

import numpy as np
import pytest

from cdsift.core.gene import Gene
from cdsift.core.genetic_code import STANDARD
from cdsift.evaluation.genes import GeneAccuracy, Matches, compare_genes

SIZE = 120


def gene(*segments, strand="+", **partial):
    return Gene(segments, strand, STANDARD, **partial)


def compare(called, annotated, pseudogenes=(), text="A" * SIZE):
    return compare_genes(called, annotated, np.frombuffer(text.encode(), np.uint8), pseudogenes)


def found(accuracy):
    return accuracy.stop.found, accuracy.exon.found, accuracy.gene.found


@pytest.mark.parametrize(
    ("call", "true", "expected"),
    [
        (gene((9, 60)), gene((9, 60)), (1, 1, 1)),
        (gene((12, 60)), gene((9, 60)), (1, 0, 0)),
        (gene((9, 60), strand="-"), gene((9, 60)), (0, 0, 0)),
        (gene((9, 57), strand="-"), gene((9, 60), strand="-"), (1, 0, 0)),
        (gene((9, 20), (40, 50), (70, 79)), gene((9, 20), (40, 50), (73, 79)), (1, 2, 0)),
        # At an edge, one program stops at the last whole codon and another at the last base.
        (gene((2, 62), has_start=False), gene((0, 62), has_start=False, phase=2), (1, 1, 1)),
        (gene((5, 62)), gene((0, 62), has_start=False, phase=2), (1, 0, 0)),
        (gene((10, 118), has_stop=False), gene((10, 120), has_stop=False), (1, 1, 1)),
        (gene((13, 118), has_stop=False), gene((10, 120), has_stop=False), (1, 0, 0)),
        (gene((11, 120), has_stop=False), gene((10, 120), has_stop=False), (0, 0, 0)),
        (
            gene((0, 120), has_start=False, has_stop=False, phase=1),
            gene((0, 120), has_start=False, has_stop=False, phase=2),
            (0, 0, 0),
        ),
        # Across the origin: a finder that takes the sequence for linear still has the stop codon.
        (gene((0, 30), has_start=False), gene((90, 150)), (1, 0, 0)),
    ],
)
def test_one_call_against_one_gene(call, true, expected):
    assert found(compare([call], [true])) == expected


def test_a_gap_cuts_a_gene_as_an_edge_does():
    text = "A" * 60 + "N" * 10 + "A" * 50
    call = gene((10, 58), has_stop=False)
    assert found(compare([call], [gene((10, 60), has_stop=False)], text=text)) == (1, 1, 1)


def test_isoforms_are_one_gene_and_exon_recall_counts_the_longest():
    longest = gene((9, 20), (30, 39), (50, 60))
    shorter = gene((9, 20), (53, 60))
    accuracy = compare([shorter, gene((80, 110))], [longest, shorter])
    assert accuracy.gene == Matches(annotated=1, called=2, found=1, correct=1)
    assert accuracy.exon == Matches(annotated=3, called=3, found=1, correct=2)
    assert (accuracy.exon.precision, accuracy.exon.recall) == (2 / 3, 1 / 3)
    assert accuracy.exon.f1 == pytest.approx(4 / 9)


def test_a_call_mostly_on_a_pseudogene_is_left_out_but_a_real_gene_there_is_not():
    real = gene((12, 30))
    calls = [real, gene((40, 70)), gene((45, 75), strand="-")]
    assert compare(calls, [real], [(0, 60)]).gene == Matches(annotated=1, called=2, found=1, correct=1)


def random_gene(generator):
    """On a coarse grid, so that boundaries are often shared."""
    places = sorted(generator.sample(range(0, SIZE + 1, 10), 2 * generator.randint(1, 3)))
    strand = generator.choice("+-")
    has_start, has_stop = (places[0] > 0, places[-1] < SIZE)[:: 1 if strand == "+" else -1]
    phase = 0 if has_start else generator.randrange(3)
    segments = zip(places[::2], places[1::2], strict=True)
    return gene(*segments, strand=strand, has_start=has_start, has_stop=has_stop, phase=phase)


def slow_bases(one):
    """The bases of a gene in reading order, without the broken codon at an edge."""
    bases = [base for start, end in one.segments for base in range(start, end)]
    bases = (bases if one.strand == "+" else bases[::-1])[one.phase :]
    return bases if one.has_stop else bases[: len(bases) // 3 * 3]


def slow_exons(one):
    bases = set(slow_bases(one))
    firsts = sorted(base for base in bases if base - 1 not in bases)
    lasts = sorted(base for base in bases if base + 1 not in bases)
    return [(one.strand, first, last) for first, last in zip(firsts, lasts, strict=True)]


def slow_groups(genes):
    def share_a_boundary(group, other):
        return any(
            a[0] == b[0] and (a[1] == b[1] or a[2] == b[2])
            for one in group
            for two in other
            for a in slow_exons(one)
            for b in slow_exons(two)
        )

    groups = [[one] for one in genes]
    while pair := next((pair for pair in combinations(groups, 2) if share_a_boundary(*pair)), None):
        groups = [group for group in groups if group is not pair[0] and group is not pair[1]]
        groups.append(pair[0] + pair[1])
    return groups


def slow_accuracy(called, annotated, pseudogene):
    coding = {base for one in annotated for span in one.segments for base in range(*span)}
    left_out = set(range(*pseudogene)) - coding
    called = [
        one
        for one in called
        if np.mean([base in left_out for span in one.segments for base in range(*span)]) <= 0.5
    ]
    calls = slow_groups(called)
    truth = slow_groups(annotated)

    def matches(same):
        def count(groups, others):
            return sum(
                any(
                    a.strand == b.strand and same(slow_bases(a), slow_bases(b)) for a in group for b in others
                )
                for group in groups
            )

        return Matches(len(truth), len(calls), count(truth, called), count(calls, annotated))

    longest = [max(group, key=lambda one: (len(slow_bases(one)), slow_exons(one))) for group in truth]
    to_find, called_exons, true_exons = (
        {exon for one in genes for exon in slow_exons(one)} for genes in (longest, called, annotated)
    )
    return GeneAccuracy(
        stop=matches(lambda a, b: a[-1] == b[-1]),
        exon=Matches(
            len(to_find), len(called_exons), len(to_find & called_exons), len(called_exons & true_exons)
        ),
        gene=matches(lambda a, b: a == b),
    )


def test_random_genes_count_as_in_the_slow_version():
    generator = random.Random(1)
    total = GeneAccuracy()
    for _ in range(300):
        pool = [random_gene(generator) for _ in range(8)]
        called = generator.choices(pool, k=generator.randrange(6))
        annotated = generator.choices(pool, k=generator.randrange(6))
        pseudogene = sorted(generator.sample(range(SIZE), 2))
        accuracy = compare(called, annotated, [pseudogene])
        assert accuracy == slow_accuracy(called, annotated, pseudogene)
        total += accuracy
    assert 0 < total.gene.found < total.stop.found < total.stop.annotated
