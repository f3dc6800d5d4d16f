import gzip
import re
from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import cdsift
from cdsift.datasets.folds import Examples
from cdsift.formats.labelled import Label
from tests.builders import EXAMPLE, fasta, of_class, parse_fasta, random_dna, revcomp


def spans(locus):
    return [
        (name, int(start) - 1, int(end), strand)
        for name, start, end, strand in re.findall(r"([^,]+):(\d+)-(\d+)\((.)\)", locus)
    ]


def cut(genome, locus):
    pieces = ((genome[name][start:end], strand) for name, start, end, strand in spans(locus))
    return "".join(text if strand == "+" else revcomp(text) for text, strand in pieces)


@given(
    st.lists(st.text("ACGTN", max_size=60), min_size=1, max_size=8),
    st.integers(1, 8),
    st.integers(1, 30),
    st.booleans(),
)
def test_as_many_fragments_as_fit_and_none_overlap(texts, length, count, contiguous):
    room = sum(len(stretch) // length for stretch in ("N" if contiguous else "").join(texts).split("N"))
    assume(room)
    drawn = cdsift.fragments(cdsift.Labelled.of(texts, texts), length, count, contiguous=contiguous)
    assert Counter(drawn.classes) == Counter(coding=min(count, room), noncoding=min(count, room))
    sources = {f"{name}_{n + 1}": text for name in ("coding", "noncoding") for n, text in enumerate(texts)}
    used = []
    for label, text in zip(drawn.labels, drawn.sequences, strict=True):
        assert text == cut(sources, label.locus)
        assert len(text) == length
        assert "N" not in text
        assert len(spans(label.locus)) == 1 or not contiguous
        used += [
            (name, position) for name, start, end, _ in spans(label.locus) for position in range(start, end)
        ]
    assert len(used) == len(set(used))


def test_real_fragments_lie_where_they_say(yeast):
    genome = {
        r["id"]: r["sequence"]
        for r in parse_fasta(gzip.decompress((EXAMPLE / "yeast.fa.gz").read_bytes()).decode())
    }
    records = parse_fasta((yeast / "fragments.fa").read_text())
    assert all(record["sequence"] == cut(genome, record["locus"]) for record in records)
    strands = Counter(record["locus"][-2] for record in records if record["class"] == "noncoding")
    assert 330 < strands["+"] < 470
    phases = Counter(record["phase"] for record in records if record["class"] == "coding")
    assert min(phases[phase] for phase in "012") > 180


def test_a_length_is_drawn_alike_alone_or_with_others_or_from_a_pipe(shell, yeast):
    alone = shell("fragment-sampler -o - --count 50 --length 60", yeast / "parents.fa")
    both = shell(
        "fragment-sampler - -o - --count 50 --length 60,90", input=(yeast / "parents.fa").read_bytes()
    )
    assert both.startswith(alone)
    assert Counter(len(record["sequence"]) for record in parse_fasta(both)) == {60: 100, 90: 100}
    assert shell("fragment-sampler -o - --count 50 --length 60 --seed 2", yeast / "parents.fa") != alone


def test_one_long_record_a_class_gives_enough_groups(shell):
    shell.write("a.fa", fasta([random_dna(5000, 1)]))
    shell.write("b.fa", fasta([random_dna(5000, 2)]))
    records = parse_fasta(shell("fragment-sampler --coding a.fa --noncoding b.fa -o -"))
    assert len({record["group"] for record in records}) == 20


def test_whole_segments_follow_the_rules(shell):
    good = [random_dna(60 + 10 * n, n) for n in range(30)]
    bad = ["ACGT" * 5, "N" + random_dna(99, 50), good[-1][:100] + random_dna(30, 51)]
    shell.write("a.fa", fasta(good + bad))
    shell.write("b.fa", fasta([random_dna(500, 100 + n) for n in range(20)]))
    default = "fragment-sampler --coding a.fa --noncoding b.fa -o - --whole"
    command = f"{default} --no-match-lengths"
    coding = of_class(parse_fasta(shell(command)), "coding")
    assert all(whole.endswith(text) for whole, text in zip(good, coding, strict=True))
    assert {len(whole) - len(text) for whole, text in zip(good, coding, strict=True)} == {0, 1, 2}
    assert "1 too short, 1 with unknown bases, 1 duplicates" in shell.summary
    assert of_class(parse_fasta(shell(command, "--frame", "keep")), "coding") == good
    assert len(of_class(parse_fasta(shell(command, "--bases", "1200")), "noncoding")) == 3
    matched = parse_fasta(shell(default))
    assert matched == parse_fasta(shell(default, "--match-lengths"))
    lengths = [sorted(map(len, of_class(matched, name))) for name in ("coding", "noncoding")]
    assert lengths[0] == lengths[1]
    assert len(lengths[0]) == 20


@pytest.mark.parametrize(
    ("command", "code", "words"),
    [
        ("plain.fa", 1, "has no class="),
        ("--coding plain.fa", 2, "both --coding and --noncoding"),
        ("--coding plain.fa --noncoding empty.fa", 1, "no noncoding sequences"),
        ("--coding plain.fa --noncoding plain.fa --length 999", 1, "no fragment of 999 bp fits"),
        ("plain.fa --length ten", 2, "whole numbers"),
        ("plain.fa --whole --length 10", 2, "drop --length"),
    ],
)
def test_sampler_errors(shell, command, code, words):
    shell.write("plain.fa", fasta([random_dna(200)]))
    shell.write("empty.fa", "")
    assert words in shell.fails(f"fragment-sampler -o out.fa {command}", code=code)


@given(st.lists(st.tuples(st.integers(0, 20), st.booleans()), max_size=60), st.integers(0, 5))
def test_a_group_stays_in_one_fold_and_each_fold_has_both_classes(extra, seed):
    members = extra + [(group, True) for group in range(5)] + [(group, False) for group in range(3, 8)]
    labels = [Label("", "coding" if coding else "noncoding", group=str(group)) for group, coding in members]
    folds = Examples(labels, np.ones(len(labels)), ("coding", "noncoding")).folds(5, seed)
    folds_of = defaultdict(set)
    for (group, _), fold in zip(members, folds, strict=True):
        folds_of[group].add(fold)
    assert all(len(found) == 1 for found in folds_of.values())
    assert len({(fold, coding) for (_, coding), fold in zip(members, folds, strict=True)}) == 10


@pytest.mark.parametrize(
    ("options", "call", "arguments"),
    [
        (
            "--length 60,90 --count 40 --contiguous --seed 3 --classes coding",
            "fragments",
            {"length": [60, 90], "count": 40, "contiguous": True, "seed": 3, "classes": ["coding"]},
        ),
        ("--whole", "whole_segments", {}),
        (
            "--whole --bases 9000 --frame 1 --min-length 99 --no-match-lengths",
            "whole_segments",
            {"bases": 9000, "frame": "1", "min_length": 99, "match_lengths": False},
        ),
    ],
)
def test_the_python_calls_give_what_the_tools_write(shell, options, call, arguments):
    files = EXAMPLE / "yeast.fa.gz", EXAMPLE / "yeast.gff3.gz"
    shell("gtf-to-parents -o parents.fa --species yeast", *files)
    records = parse_fasta(shell(f"fragment-sampler parents.fa -o - {options}"))
    table = getattr(cdsift, call)(cdsift.parents(*files, species="yeast"), **arguments).to_dataframe()
    table["phase"] = table.phase.astype("string").fillna("NA")
    assert table.to_dict("records") == records


@pytest.mark.parametrize("arguments", [{"count": 0}, {"bases": -1}, {"frame": "first"}])
def test_a_python_call_refuses_bad_arguments(arguments):
    with pytest.raises(cdsift.UsageError, match=next(iter(arguments))):
        cdsift.whole_segments(cdsift.Labelled.of(["ACGT"], ["ACGT"]), **arguments)
