import math
from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cdsift
from cdsift.core.dna import Sequences
from cdsift.models.workspace import Workspace
from cdsift.papers.ami.profiles import AmiProfile
from cdsift.papers.columns import Columns
from tests.builders import fasta, parse_tsv, random_dna, revcomp
from tests.shared_data import read_tsv


def obvious_profile(text, profile, lags):
    bases = Counter(base for base in text if base in "ACGT")
    values = []
    for lag in lags:
        pairs = Counter((x, y) for x, y in zip(text, text[lag:], strict=False) if x in bases and y in bases)
        terms = []
        for x, y in product("ACGT", repeat=2):
            share = pairs[x, y] / pairs.total() if pairs else math.nan
            if profile != "eami" and share > 0:
                share *= math.log2(share / (bases[x] * bases[y] / bases.total() ** 2))
            terms.append(share)
        values += [sum(terms)] if profile == "ami" else terms
    is_usable = bases.total() >= 16 and not any(map(math.isnan, values))
    return values if is_usable else [math.nan] * len(values)


@st.composite
def sequence(draw):
    length = draw(st.integers(0, 200) | st.sampled_from([63, 64, 65, 128, 1100, 4095, 4096, 4097, 8200]))
    text = list(random_dna(length, draw(st.integers(0, 9))))
    for position in draw(st.lists(st.integers(0, length), max_size=2)):
        text[position : position + 2] = "NR"
    return "".join(text)


@given(
    st.lists(sequence(), max_size=5),
    st.sampled_from(["ami", "eami", "eaami"]),
    st.sampled_from([1, 2, 15, 62, 127]),
    st.integers(0, 3),
)
def test_profiles_agree_with_the_equations(texts, profile, first, more):
    lags = range(first, first + more + 1)
    found = cdsift.profiles(texts, profile, lags[0], lags[-1])
    expected = np.array([obvious_profile(text, profile, lags) for text in texts]).reshape(found.shape)
    np.testing.assert_allclose(found, expected, atol=2e-6)


@pytest.mark.parametrize("profile", ["ami", "eami", "eaami"])
def test_mirrored_columns_are_the_reverse_complement(profile):
    texts = [random_dna(length, length) for length in (30, 100, 5000)]
    columns = Columns(AmiProfile(profile).columns)
    mirrored = columns.compute(Workspace(Sequences.of(texts)), reverse=True)
    np.testing.assert_allclose(mirrored, cdsift.profiles(map(revcomp, texts), profile), atol=1e-12)


@pytest.mark.parametrize(
    "tool", ["profile-eami --profile ami", "profile-eami --max-lag 2", "profile-ar --order 2"]
)
def test_too_few_known_bases_give_no_features(shell, tool):
    texts = ["N" * 100 + "ACGT" + "N" * 100, "ACGTTGCAAGCTTAG", "N" * 50 + "GGCA" * 10]
    rows = parse_tsv(shell(f"{tool} -o -", shell.write("in.fa", fasta(texts))))
    assert [row["length"] for row in rows] == ["204", "15", "90"]
    assert [row["usable_length"] for row in rows] == ["4", "15", "40"]
    assert [row["gc_bases"] for row in rows] == ["2", "7", "30"]
    is_missing = [{value == "NA" for value in list(row.values())[4:]} for row in rows]
    assert is_missing == [{True}, {True}, {False}]
    assert "2 with too few known bases" in shell.summary


@pytest.mark.parametrize("profile", ["eami", "eaami"])
def test_profiles_match_the_authors(shell, real_data, profile):
    rows = parse_tsv(shell("profile-eami -o - --profile", profile, real_data / "reference" / "profiles.fa"))
    ours = {row["id"]: row for row in rows}
    reference = read_tsv(real_data / "reference" / "profiles.tsv")
    assert len(reference) == 8 * 256
    for row in reference:
        found = ours[row["id"]][f"{profile}_k{row['lag']}_{row['pair']}"]
        assert float(found) == pytest.approx(float(row[profile]), abs=1e-5)
