import math
from collections import Counter
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdsift.core.dna import Sequences
from cdsift.papers.bamm import transitions
from cdsift.papers.bamm.chains import Chain, count_states
from cdsift.papers.bamm.scheme_choices import choose_scheme
from cdsift.papers.bamm.schemes import all_words
from tests.builders import random_dna, revcomp

NAMES = ["ba1", "ba2", "ba4", "gt", "stop", "dup", "dup_w3j2", "yr_w2j2", "mm"]


def symbols(text, scheme):
    meaning = dict(zip(all_words(scheme.span), scheme.symbols.tolist(), strict=True))
    return [
        meaning.get(text[start : start + scheme.span])
        for start in range(0, len(text) - scheme.span + 1, scheme.step)
    ]


def states(text, scheme, order):
    own = symbols(text, scheme)
    return [tuple(own[start : start + order + 1]) for start in range(len(own) - order)]


def obvious_score(text, training, scheme, order):
    seen = [
        Counter(state for one in texts for state in states(one, scheme, order) if None not in state)
        for texts in training
    ]
    contexts = [Counter() for _ in seen]
    for counts, totals in zip(seen, contexts, strict=True):
        for state, count in counts.items():
            totals[state[:-1]] += count
    score, used = 0.0, False
    for position, state in enumerate(states(text, scheme, order)):
        if None in state:
            continue
        used, context = True, state[:-1]
        if position == 0 and all(totals[context] for totals in contexts):
            score += math.log2(
                contexts[0][context] / contexts[0].total() / (contexts[1][context] / contexts[1].total())
            )
        if all(counts[state] for counts in seen):
            score += math.log2(
                seen[0][state] / contexts[0][context] / (seen[1][state] / contexts[1][context])
            )
    return score if used else math.nan


@given(
    st.sampled_from(NAMES),
    st.integers(0, 4),
    st.lists(st.text("ACGT", max_size=90) | st.text("ACGTACGTN", max_size=90), max_size=4),
    st.sampled_from([12, 36, 12 << 14]),
)
def test_chains_agree_with_a_slow_obvious_version(name, order, texts, chunk):
    scheme = choose_scheme(name, order).scheme
    training = (
        [random_dna(300, 1) + "N" + random_dna(50, 2), random_dna(40, 3)],
        [random_dna(400, 4).replace("CG", "TG")],
    )
    with patch.object(transitions, "_CHUNK_BASES", chunk):
        counts = count_states(Sequences.of(training[0] + training[1]), np.array([0, 0, 1]), 2, scheme, order)
        chain = Chain.from_counts(scheme, order, counts)
        for reverse, strand in ((False, str), (True, revcomp)):
            expected = [obvious_score(strand(text), training, scheme, order) for text in texts]
            np.testing.assert_allclose(chain.score(Sequences.of(texts), reverse), expected, atol=1e-3)


@pytest.mark.parametrize(
    ("name", "text", "bits"),
    [
        ("yr_w2j2", "AGTCTCGAAATCGC", "010100"),  # the paper's example
        ("dup_w2j2", "AGTCTCGAAATCGC", "010000"),
        ("gt", "GTAACCTTT", "101"),
        ("stop", "ATGTAATGA", "011"),
    ],
)
def test_schemes_on_worked_examples(name, text, bits):
    assert "".join(map(str, symbols(text, choose_scheme(name).scheme))) == bits
