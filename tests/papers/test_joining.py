"""Tables are joined on id, but ids alone do not show that they describe the same fragments."""

import pytest

from tests.builders import fasta, parse_tsv, random_dna


def as_table(rows, columns):
    lines = [columns, *([row[name] for name in columns] for row in rows)]
    return "".join("\t".join(line) + "\n" for line in lines)


def as_first_release(text):
    """Its tables have no counts of bases."""
    rows = parse_tsv(text)
    return as_table(rows, [name for name in rows[0] if name not in ("usable_length", "gc_bases")])


@pytest.mark.parametrize(
    ("trainer", "options", "column"),
    [
        ("svm-train", "--length 150 --seed 2", "group"),
        ("gmm-train", "--length 150 --species other", "species"),
    ],
)
def test_another_draw_with_the_same_ids_is_refused(shell, yeast, trainer, options, column):
    shell(f"fragment-sampler -o other.fa --count 800 {options}", yeast / "parents.fa")
    shell.write("other.tsv", as_first_release(shell("profile-ar other.fa -o - --features sc")))
    message = shell.fails(f"{trainer} -o m.json other.tsv", yeast / "profiles.tsv")
    assert "the tables describe different sequences" in message
    assert f"has {column} " in message


@pytest.mark.parametrize(
    "second", ["profile-ar b.fa -o b.tsv", "bamm-train b.fa -o b.json --scores b.tsv --scheme mm1"]
)
def test_other_sequences_under_the_very_same_headers_are_refused(shell, second):
    headers = [f"s{row} class={'coding' if row % 2 else 'intron'}" for row in range(40)]
    for name, seed in (("a.fa", 0), ("b.fa", 100)):
        shell.write(name, fasta({header: random_dna(60, seed + row) for row, header in enumerate(headers)}))
    shell("profile-eami a.fa -o a.tsv --profile ami")
    shell(second)
    assert "has gc_bases " in shell.fails("svm-train a.tsv b.tsv -o m.json")


def test_a_table_of_the_first_release_joins_its_own_fragments(shell, yeast):
    shell("profile-eami -o low.tsv --profile eami --max-lag 3", yeast / "fragments.fa")
    high = shell("profile-eami -o - --profile eami --min-lag 4 --max-lag 6", yeast / "fragments.fa")
    shell("svm-train low.tsv -o model.json", shell.write("high.tsv", as_first_release(high)))
    assert shell.read("model.json") == (yeast / "model.json").read_text()


def test_a_users_table_is_compared_in_what_it_says(shell, yeast):
    rows = [
        {
            "id": row["id"],
            "mine": row["gc_bases"],
            "Class": str(int(row["label"] == "coding")),
            "length": "150.0",
        }
        for row in reversed(parse_tsv((yeast / "profiles.tsv").read_text()))
    ]
    for columns in (["id", "mine"], ["id", "mine", "Class", "length"]):
        shell("svm-train -o m.json", yeast / "profiles.tsv", shell.write("mine.tsv", as_table(rows, columns)))
        assert "custom-svm on 800 coding and 800 noncoding" in shell.summary
    rows[0]["Class"] = "1"
    shell.write("mine.tsv", as_table(rows, ["id", "mine", "Class"]))
    assert "has label 'coding' here" in shell.fails("svm-train -o m.json", yeast / "profiles.tsv", "mine.tsv")
