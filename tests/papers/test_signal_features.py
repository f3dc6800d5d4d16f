from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import solve_toeplitz

from cdsift.core.dna import Sequences
from cdsift.models.workspace import Workspace
from cdsift.papers.ar import window_sums
from cdsift.papers.ar.autoregressive import TRACKS, Autoregression
from cdsift.papers.ar.rotation import Rotation
from cdsift.papers.columns import Columns, signal_features
from tests.builders import fasta, parse_tsv, random_dna, revcomp

texts = st.lists(
    st.text("ACGT", min_size=16, max_size=120).map(lambda text: text[:9] + "N" * (len(text) % 3) + text[9:]),
    min_size=1,
    max_size=3,
)
chunks = st.sampled_from([30, 3 << 15])


def computed(sequences, names, autoregression=None, reverse=False):
    columns = Columns(
        [name for one in signal_features(names, autoregression or Autoregression()) for name in one.columns]
    )
    return [
        dict(zip(columns.names, row, strict=True))
        for row in columns.compute(Workspace(Sequences.of(sequences)), reverse)
    ]


def track(text, values):
    return np.array([dict(zip("ACGT", values, strict=True)).get(base, 0) for base in text], float)


@given(texts, st.sampled_from(list(TRACKS)), st.integers(1, 12), chunks)
def test_coefficients_agree_with_scipys_toeplitz_solver(sequences, mapping, order, chunk):
    with patch.object(window_sums, "_CHUNK_BASES", chunk):
        rows = computed(sequences, ["ar"], Autoregression(mapping, order))
    for text, row in zip(sequences, rows, strict=True):
        for name, values in TRACKS[mapping].items():
            signal = track(text, values)
            lags = np.correlate(signal, signal, "full")[len(signal) - 1 :][: order + 1]
            expected = solve_toeplitz(lags[:-1], lags[1:]) if lags[0] else np.zeros(order)
            np.testing.assert_allclose(
                [row[f"ar_{mapping}_p{order}_{name}_{lag + 1}"] for lag in range(order)], expected, atol=1e-8
            )


@given(texts, chunks)
def test_period_3_measures_agree_with_a_direct_dft(sequences, chunk):
    with patch.object(window_sums, "_CHUNK_BASES", chunk):
        rows = computed(sequences, ["hybrid"])
    for text, row in zip(sequences, rows, strict=True):
        size = len(text) + -len(text) % 3
        indicators = dict(zip("ACGT", (track(text, values) for values in np.eye(4)), strict=True))
        dft = {
            base: np.fft.fft(signal, size)[size // 3] / len(text.replace("N", "")) ** 0.5
            for base, signal in indicators.items()
        }
        assert row["sc"] == pytest.approx(sum(abs(value) ** 2 for value in dft.values()), abs=1e-9)
        assert row["sc_G"] == pytest.approx(abs(dft["G"]) ** 2, abs=1e-9)
        origin = np.exp(2j * np.pi * 2 * (len(text) - 1) / 3)
        assert complex(row["pwsr_cg_re"], row["pwsr_cg_im"]) == pytest.approx(
            (dft["C"] - dft["G"]) * origin, abs=1e-9
        )
        pairs = [
            (here, there) for here, there in zip(text, text[3:], strict=False) if "N" not in here + there
        ]
        assert row["amdf_A"] == pytest.approx(
            np.mean([(here == "A") != (there == "A") for here, there in pairs])
        )


@given(texts, st.sampled_from(list(TRACKS)))
def test_mirrored_columns_are_the_reverse_complement(sequences, mapping):
    settings = ["ar", "hybrid"], Autoregression(mapping, 3)
    for mirrored, direct in zip(
        computed(sequences, *settings, reverse=True),
        computed(map(revcomp, sequences), *settings),
        strict=True,
    ):
        assert mirrored == pytest.approx(direct, abs=1e-9)


def test_the_rotation_finds_the_phases_of_exons_in_unknown_frames():
    generator, truth = np.random.default_rng(0), np.array([2, 3 * np.exp(1j), np.exp(-2j)])
    noise = generator.normal(size=(4000, 3)) + 1j * generator.normal(size=(4000, 3))
    is_exon = np.arange(4000) < 2000
    tracks = noise + np.outer(is_exon * np.exp(2j * np.pi * generator.integers(0, 3, 4000) / 3), truth)
    names = signal_features(["pwsr"], Autoregression())[0].columns
    rotation = Rotation.fit(tracks.view(float), is_exon, names)
    np.testing.assert_allclose(rotation.weights, abs(truth) / np.linalg.norm(truth), atol=0.05)
    np.testing.assert_allclose(np.exp(3j * rotation.phases), np.exp(3j * np.angle(truth)), atol=0.3)


def test_sliding_windows_equal_the_same_sequences_cut_out(shell):
    text = random_dna(100) + "N" * 60 + "A" * 60
    sliding = parse_tsv(
        shell("profile-ar -o - --window 50 --step 7", shell.write("a.fa", fasta({"x": text})))
    )
    cut = {f"x:{start + 1}-{start + 50}": text[start : start + 50] for start in range(0, 171, 7)}
    assert sliding == parse_tsv(shell("profile-ar -o -", shell.write("b.fa", fasta(cut))))
    assert sliding[15]["sc"] == "NA"
    assert np.isfinite([float(value) for name, value in sliding[-1].items() if name != "id"]).all()


def test_a_model_supplies_the_rotation(shell, yeast):
    shell("profile-ar -o hybrid.tsv --features hybrid", yeast / "fragments.fa")
    shell("gmm-train hybrid.tsv -o model.json")
    rows = parse_tsv(shell("profile-ar -o - --features sc --model model.json", yeast / "fragments.fa"))
    coding, noncoding = (
        np.mean([float(row["pwsr"]) for row in rows if row["label"] == name])
        for name in ("coding", "noncoding")
    )
    assert coding > noncoding
    assert "not trained on PWSR" in shell.fails(
        "profile-ar -o out.tsv --model", yeast / "model.json", yeast / "fragments.fa"
    )
