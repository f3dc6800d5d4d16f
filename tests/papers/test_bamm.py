import json
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.svm import SVC

from cdsift.core.dna import Sequences
from cdsift.evaluation.metrics import measure
from cdsift.papers.bamm.chains import Chain, count_states
from cdsift.papers.bamm.scheme_scorer import SchemeScorer, SearchData
from cdsift.papers.bamm.schemes import Scheme
from cdsift.papers.classifiers.polynomial import Polynomial
from tests.builders import fasta, parse_tsv, random_dna


@settings(max_examples=25)
@given(st.integers(1, 4), st.integers(0, 5), st.integers(0, 100), st.lists(st.integers(0, 255), max_size=6))
def test_flipping_words_equals_training_anew(level, order, seed, flips):
    texts = [random_dna(100 + 7 * row, row).replace("CG", "TG" if row % 2 else "CG") for row in range(60)]
    sequences, is_positive, is_validation = (
        Sequences.of(texts),
        np.arange(60) % 2 == 0,
        np.arange(60) % 3 == 0,
    )
    scorer = SchemeScorer(SearchData.of(sequences, is_positive, is_validation, level, order))
    scorer.set(np.random.default_rng(seed).permutation(4**level) % 2)
    error = scorer.error()
    for word in flips:
        error = scorer.try_flip(word % 4**level, error)

    scheme = Scheme.from_bits("x", level, scorer.bits > 0)
    counts = count_states(sequences[~is_validation], ~is_positive[~is_validation] * 1, 2, scheme, order)
    scores = Chain.from_counts(scheme, order, counts).score(sequences[is_validation])
    if np.abs(scores).min() > 1e-3:  # rounding may call a score of zero either way
        assert 1 - (error / 2) ** 0.5 == pytest.approx(measure(scores, is_positive[is_validation]).m_value)
    assert scorer.error() == error


def planted(generator, is_positive):
    """Pairs that hold a purine first come in runs in the positive class, and at random in the other."""
    is_purine, pairs = False, []
    for _ in range(60):
        is_purine ^= generator.random() < (0.2 if is_positive else 0.5)
        pairs.append(generator.choice("AG" if is_purine else "CT") + generator.choice("ACGT"))
    return "".join(pairs)


@pytest.mark.parametrize("method", ["exhaustive", "swarm", "climb"])
def test_the_search_finds_a_planted_scheme_with_any_threads(shell, method):
    generator = random.Random(0)
    records = {
        f"s{row} class={'coding' if row % 2 else 'intron'}": planted(generator, row % 2) for row in range(600)
    }
    command = f"bamm-search {shell.write('in.fa', fasta(records))} -o - --level 2 --order 1 --method {method}"
    found = shell(command)
    assert shell(command, "--threads", "2") == found
    shell("bamm-train in.fa -o model.json --order 1 --scheme", shell.write("found.yaml", found))
    symbols = json.loads(shell.read("model.json"))["chains"][0]["scheme"]["symbols"]
    assert symbols in ("1111000011110000", "0000111100001111")


def test_the_time_budget_still_gives_a_scheme(shell, yeast):
    assert "level: 4" in shell("bamm-search -o - --time-budget 0", yeast / "fragments.fa")
    assert "the time budget ran out" in shell.summary


def test_no_score_comes_from_a_chain_that_saw_it(shell):
    """A high order learns random sequences by heart, so any leak would show, in the chains or in their stack."""
    records = {
        f"s{row} class={'coding' if row % 2 else 'intron'} group=g{row % 200}": random_dna(150, row % 200)
        for row in range(600)
    }
    shell(
        "bamm-train -o bamm.json --scores bamm.tsv --scheme mm5 ap3 ba1", shell.write("in.fa", fasta(records))
    )
    assert "untrained transitions left out: " in shell.summary
    assert json.loads(shell.read("bamm.json"))["trained_on"]["settings"]["untrained_share"]["mm5"] > 0.05
    shell("svm-train bamm.tsv -o stack.json --scores stack.tsv --kernel poly --seed 5 --folds 3")
    shell("roc-report bamm.tsv stack.tsv -o out")
    rows = parse_tsv(shell.read("out/metrics.tsv"))
    assert len(rows) == 5
    assert all(float(row["auc"]) < 0.62 for row in rows)  # chance, and three standard errors on 200 groups
    assert [row["fold"] for row in parse_tsv(shell.read("stack.tsv"))] == [
        row["fold"] for row in parse_tsv(shell.read("bamm.tsv"))
    ]


def test_the_cubic_kernel_is_the_normalised_inhomogeneous_one():
    generator = np.random.default_rng(0)
    features, is_positive = generator.normal(size=(200, 3)), np.arange(200) < 60
    features[:60] += 1
    fitted = Polynomial.fit(features, is_positive, np.zeros(3, bool), cost=3)
    scaled = np.arcsinh((features - fitted.centre) / fitted.spread)
    kernel = (scaled @ scaled.T / 3 + 1) ** 3
    kernel /= np.sqrt(np.outer(kernel.diagonal(), kernel.diagonal()))
    expected = (
        SVC(C=3, kernel="precomputed", class_weight="balanced")
        .fit(kernel, is_positive)
        .decision_function(kernel)
    )
    np.testing.assert_allclose(fitted.decide(features), expected, atol=0.01)


def test_best_k_keeps_the_informative_chain_and_needs_its_model(shell, yeast):
    shell(
        "bamm-train -o elsewhere/bamm.json --scores bamm.tsv --scheme gt:0 mm3 yr:0", yeast / "fragments.fa"
    )
    command = "svm-train bamm.tsv -o stack.json --kernel poly --best 1"
    assert "--base-model" in shell.fails(command)
    shell(command, "--base-model", "elsewhere/bamm.json")
    assert json.loads(shell.read("stack.json"))["name"] == "mm3-poly"
    assert len(json.loads(shell.read("stack.json"))["chains"]) == 1


@pytest.mark.parametrize("outputs", ["-o chains.json", "-o stack.json --scores chains.json"])
def test_a_base_model_that_was_found_is_not_replaced(shell, yeast, outputs):
    shell("bamm-train -o chains.json --scores chains.tsv --scheme mm1", yeast / "fragments.fa")
    before = shell.read("chains.json")
    assert "both an input and an output" in shell.fails(f"svm-train chains.tsv {outputs}", code=2)
    assert shell.read("chains.json") == before


def test_a_scheme_cannot_have_two_orders(shell, yeast):
    message = shell.fails("bamm-train -o m.json --scheme mm3:2 --", yeast / "fragments.fa", code=2)
    assert "write mm3 or mm2" in message


def test_a_stack_trained_with_the_defaults_does_not_learn_length(shell):
    """Both classes are random DNA, so only length could tell them apart."""
    shell.write("short.fa", fasta([random_dna(80 + row % 60, row) for row in range(400)]))
    shell.write("long.fa", fasta([random_dna(600 + row, 1000 + row) for row in range(400)]))
    shell("fragment-sampler --coding short.fa --noncoding long.fa --whole -o segments.fa")
    shell("bamm-train segments.fa -o bamm.json --scores bamm.tsv --order 2 --scheme gt dup")
    shell("profile-eami segments.fa -o ami.tsv --profile ami")
    shell("svm-train bamm.tsv ami.tsv -o stack.json --scores stack.tsv --kernel poly")
    rows = parse_tsv(shell.read("stack.tsv"))
    scores = np.array([float(row["score"]) for row in rows])
    is_coding = np.array([row["label"] == "coding" for row in rows])
    assert measure(scores, is_coding).auc == pytest.approx(0.5, abs=0.08)  # four standard errors


@pytest.mark.parametrize(
    ("scheme", "words"),
    [
        ("level: 2\nones: [AAA]", "not a word of 2 bases"),
        ("level: 9\nones: [A]", "between 1 and 4"),
        ("level: 2", "'ones' is missing"),
        ("format_version: 2\nlevel: 1\nones: [A]", "format_version 2"),
        ("!!python/object/apply:os.getcwd []", "not valid YAML"),
    ],
)
def test_bad_scheme_files(shell, yeast, scheme, words):
    assert words in shell.fails(
        "bamm-train -o m.json --scheme", shell.write("s.yaml", scheme), "--", yeast / "fragments.fa"
    )
