"""The bundled model, and the loops behind it. Shares of right answers are regression floors, not benchmarks."""

import random
import re
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
from Bio.Seq import Seq
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

import cdsift
from cdsift.calling.codon_statistics import CodonStatistics, needs_flipping
from cdsift.calling.constants import SecondLook
from cdsift.calling.network_inputs import network_inputs
from cdsift.calling.training.genomes import collect_genomes
from cdsift.calling.training.samples import Samples
from cdsift.calling.training.variation import add_errors
from cdsift.core.dna import Sequences
from cdsift.models.registry import BUNDLED, bundled_model
from tests.builders import fasta, open_frame, parse_fasta, parse_tsv, random_dna, revcomp

CODE = {codon: str(Seq(codon).translate()) for codon in map("".join, product("ACGT", repeat=3))}


def code_of(word):
    return int(word.translate(str.maketrans("ACGT", "0123")), 4)


@given(st.text("ACGT", max_size=80) | st.text("ACGTACGTN", max_size=80))
def test_the_statistics_agree_with_a_slow_obvious_version(text):
    tables, spans = bundled_model().tables, Sequences.of([text])
    found = CodonStatistics.of(spans, needs_flipping(spans), tables)
    text = revcomp(text) if found.is_flipped[0] else text
    for lag, same in enumerate(found.same_bases[0], 3):
        assert same == sum(a == b != "N" for a, b in zip(text, text[lag:], strict=False))

    for frame in range(6):
        own, first = (text, frame) if frame < 3 else (revcomp(text), (len(text) - frame) % 3)
        codons = [own[start : start + 3] for start in range(first, len(own) - 2, 3)]
        pairs = [(a, b) for a, b in pairwise(codons) if "N" not in a + b]
        percent = int(100 * (len(re.findall("[GC]", text)) / max(len(re.findall("[ACGT]", text)), 1)))
        odds = tables.by_gc[sum(percent >= edge for edge in range(29, 72, 7))]
        assert found.pair_odds[0, frame] == sum(odds[code_of(a + b)] for a, b in pairs)

        protein = [CODE.get(codon, "A") for codon in codons]
        for table, words in enumerate(tables.constants.peptides):
            digits = [next(n for n, own in enumerate(words.classes) if acid in own) for acid in protein]
            by_word = tables.peptides[table].reshape([len(words.classes)] * words.length)
            total = sum(
                int(by_word[tuple(digits[start : start + words.length])])
                for start in range(len(digits) - words.length + 1)
            )
            assert found.peptide_odds(np.array([0]))[0, table, frame] == total / 16

        counts = np.zeros((3, 64))
        for start in range(len(own) - 2):
            if "N" not in own[start : start + 3]:
                counts[(start - first) % 3, code_of(own[start : start + 3])] += 1
        scale = 128 / max(counts.sum() / 3, 1) ** 0.5
        inputs = network_inputs(found, np.array([0]), np.array([frame]))
        np.testing.assert_allclose(inputs[0, :192], counts.ravel() * scale, atol=1.01)


def test_reads_get_their_strand_and_frame(parents):
    drawn = cdsift.fragments(parents, 150, 400, contiguous=True)
    calls = cdsift.score(revcomp(text) if row % 2 else text for row, text in enumerate(drawn.sequences))
    is_right = [
        (calls.strand[row], calls.frame[row]) == ("+-"[row % 2], drawn.labels[row].phase)
        for row in range(400)
    ]
    assert np.mean(is_right) > 0.95
    assert cdsift.evaluate(calls.score, drawn.classes).auc > 0.97
    is_coding = np.array(drawn.classes) == "coding"
    assert np.array_equal(calls.probability > 0.5, calls.score > 0)
    assert calls.probability[calls.score > 2].mean() == pytest.approx(
        is_coding[calls.score > 2].mean(), abs=0.05
    )


def test_the_second_look_mends_frames(parents):
    drawn, model = cdsift.fragments(parents, 70, 4000, contiguous=True), cdsift.load_model()
    never = replace(model.networks.reads, second_look=SecondLook(100, 100, 0, 0, 1, 0))
    hasty = replace(model, networks=replace(model.networks, reads=never))
    phases = [label.phase for label in drawn.labels[:4000]]
    right, before = (
        ((calls.strand == "+") & (calls.frame == phases)).sum()
        for calls in (cdsift.score(drawn.sequences[:4000], one) for one in (model, hasty))
    )
    assert right > before


def test_probability_has_no_cap(genes):
    calls = cdsift.score(genes)
    np.testing.assert_allclose(calls.probability, 1 / (1 + np.exp(-calls.score)))
    assert calls.probability.max() > 0.99


def test_mrnas_stay_coding_with_an_indel_in_every_hundred_bases(genes):
    generator = random.Random(0)
    noisy = [
        "".join(generator.choice(("", base + "C")) if generator.random() < 0.01 else base for base in text)
        for text in (random_dna(80, row) + gene + random_dna(300, -row) for row, gene in enumerate(genes))
    ]
    assert np.mean(cdsift.score(noisy).call == "coding") > 0.9


@pytest.mark.parametrize(
    ("number", "respelling"),
    [(4, {"TGG": "TGA"}), (25, {"GGA": "TGA"}), (15, {"CAG": "TAG"}), (6, {"CAA": "TAA", "CAG": "TAG"})],
)
def test_reads_of_a_stated_genetic_code_get_their_peptides(genes, number, respelling):
    windows = [gene[start : start + 150] for gene in genes for start in (30, 180)]
    reads = [re.sub("...", lambda codon: respelling.get(codon[0], codon[0]), text) for text in windows]
    stated, unstated = (
        cdsift.score(map(revcomp, reads), genetic_code=code, proteins=True) for code in (number, 1)
    )
    assert (stated.call == "coding").sum() > (unstated.call == "coding").sum()
    is_right = [found == Seq(text).translate() for found, text in zip(stated.protein, windows, strict=True)]
    assert np.mean(is_right) > 0.55


@given(
    st.integers(0, 1000),
    st.sampled_from((90, 330, 900)),
    st.sampled_from(("", "G" * 30, "AGATCGGAAGAGCACACG")),
)
def test_neither_the_strand_nor_the_neighbours_change_a_score(seed, length, tail):
    text = random_dna(length // 3, seed) + open_frame(length // 5) + tail
    alone = cdsift.score([text]).score[0]
    assert cdsift.score([random_dna(400, seed), revcomp(text), random_dna(70, seed)]).score[1] == alone


def test_transcripts_are_judged_by_their_open_frame_and_translated(shell, genes):
    transcripts = [
        random_dna(300 + row, row) + "TAA" + gene + random_dna(2500, -row) for row, gene in enumerate(genes)
    ]
    shell.write(
        "in.fa",
        fasta(revcomp(text) if row % 2 else text for row, text in enumerate(transcripts))
        + fasta({"none": random_dna(900)}),
    )
    rows = parse_tsv(shell("coding-score in.fa -o - --proteins proteins.faa --coding-fasta coding.fa"))
    assert [row["call"] for row in rows] == ["coding"] * len(genes) + ["noncoding"]
    assert (rows[0]["start"], rows[0]["end"]) == ("304", str(303 + len(genes[0])))
    proteins = [record["sequence"] for record in parse_fasta(shell.read("proteins.faa"))]
    assert (
        np.mean(
            [found == Seq(gene).translate(to_stop=True) for found, gene in zip(proteins, genes, strict=True)]
        )
        > 0.9
    )
    assert shell.read("coding.fa") == shell.read("in.fa").partition(">none")[0]


def test_length_alone_does_not_make_a_record_coding(genes):
    junk = random_dna(2_000_000)
    calls = cdsift.score([junk, junk[:1_500_001] + max(genes, key=len) + junk[1_500_001:]])
    assert list(calls.call) == ["noncoding", "coding"]
    assert abs(calls.start[1] - 1_500_001) < 200


@pytest.mark.parametrize("length", [60, 150, 1000])
def test_repeats_are_not_called_coding(length):
    generator = random.Random(0)
    units = [
        "A",
        "G",
        "AT",
        "CA",
        "CAG",
        "GAA",
        "GCC",
        "AAT",
        "GGT",
        "TTAGGG",
        "GAAGAT",
        "GCTGCA",
        "GGAAT",
        "GATGAAGCT",
    ]
    common = len(units)
    units += [
        random_dna(period, seed)
        for period in (3, 6, 9, 12, 15, 21, 30, 60)
        for seed in range(8)
        if 5 * period <= length
    ]
    perfect = [(unit * length)[:length] for unit in units]
    worn = [
        "".join(generator.choice("ACGT") if generator.random() < 0.04 else base for base in text)
        for text in perfect
    ]
    calls = cdsift.score(perfect).call
    assert "coding" not in calls[:common]
    assert np.mean(calls == "coding") < 0.02  # some real proteins are such repeats
    assert np.mean(cdsift.score(worn).call == "coding") < 0.03


def test_the_bundled_model_is_small():
    assert BUNDLED.stat().st_size < 3_000_000


def test_the_tool_and_the_call_train_the_same_model_with_any_threads(shell, yeast):
    shell("frame-train -o tool.json --examples 6000 --epochs 2 --threads 2", yeast / "parents.fa")
    with threadpool_limits(1):  # as the tool has it
        model = cdsift.train_frame(cdsift.read_sequences(yeast / "parents.fa"), examples=6000, epochs=2)
    cdsift.save_model(model, shell.folder / "call.json")
    assert shell.read("call.json") == shell.read("tool.json")


def test_training_takes_whole_transcripts(shell, yeast, genes):
    records = {f"m{row} class=mrna": random_dna(60, row) + "TAA" + gene for row, gene in enumerate(genes)}
    records |= {f"n{row} class=ncrna": random_dna(900, -row) for row in range(60)}
    shell.write("rna.fa", fasta(records))
    (genome,) = collect_genomes(cdsift.read_sequences(shell.folder / "rna.fa").records(), 1)
    assert genome.coding.texts() == genes
    shell("frame-train -o model.json --examples 20000 --epochs 1 rna.fa", yeast / "parents.fa")
    calls = cdsift.score(records.values(), cdsift.load_model(shell.folder / "model.json"))
    assert cdsift.evaluate(calls.score, [name[0] == "m" for name in records]).auc > 0.95


@given(st.integers(0, 1000))
def test_training_knows_each_codon_after_sequencing_errors(seed):
    lengths = np.array([90, 300, 31])
    samples = Samples.blank(lengths, np.ones(3, bool))
    samples.write(samples.starts, Sequences.of([("GCT" * 100)[:length] for length in lengths]), 0)
    add_errors(samples, np.zeros(3), np.array([0.1, 0.05, 0]), np.random.default_rng(seed))
    texts = samples.sequences().texts()
    assert texts[2] == "GCT" * 10 + "G"
    assert all(
        place == 3 or letter == "GCT"[place]
        for letter, place in zip("".join(texts), samples.places, strict=True)
    )


def test_training_and_translating_say_what_is_missing(shell, yeast):
    command = "frame-train -o - --examples 6000 --epochs 2"
    with pytest.raises(cdsift.InputError, match="no coding segments with a phase"):
        cdsift.train_frame(cdsift.Labelled.of(["ATGAAATAA"], ["ACGT"]))
    assert "no non-coding segments" in shell.fails(
        command, shell.write("in.fa", ">a class=coding phase=0\nATGAAATAA\n")
    )
    assert "finds the frame" in shell.fails(
        "coding-score in.fa -o x --proteins p --model", yeast / "model.json", code=2
    )
