"""`--strand forward` with the papers' models."""

import random

import numpy as np
import pytest

import cdsift
from tests.builders import fasta, parse_tsv, revcomp


def made(weights, count, seed):
    generator = random.Random(seed)
    return ["".join(generator.choices("ACGT", weights, k=600)) for _ in range(count)]


GENE = (1, 4, 8, 1)
"""Rich in G and C, so that its antisense looks like a gene too; but richer in G, so that the strands differ."""
OTHER = (4, 1, 1, 4)


@pytest.fixture(scope="module")
def labelled():
    return cdsift.Labelled.of(made(GENE, 50, 0), made(OTHER, 50, 1))


def test_a_gene_on_the_strand_ruled_out_is_not_coding(shell, labelled):
    cdsift.save_model(cdsift.bamm_train(labelled, "mm0").model, shell.folder / "model.json")
    (gene,) = made(GENE, 1, 2)
    shell.write("in.fa", fasta([gene, revcomp(gene), *made(OTHER, 1, 3)]))
    forward = parse_tsv(shell("coding-score in.fa -o - --model model.json --strand forward"))
    given = parse_tsv(shell("coding-score in.fa -o - --model model.json --strand given"))
    assert [row["call"] for row in forward] == ["coding", "noncoding", "noncoding"]
    assert [row["call"] for row in given] == ["coding", "coding", "noncoding"]
    assert forward[0::2] == given[0::2]


def test_features_that_are_the_same_on_both_strands_rule_nothing_out(yeast):
    fragments = cdsift.read_sequences(yeast / "fragments.fa")
    model = cdsift.train(fragments, "ami").model
    forward = cdsift.score(fragments.sequences, model, "forward")
    np.testing.assert_array_equal(forward.score, cdsift.score(fragments.sequences, model, "given").score)
