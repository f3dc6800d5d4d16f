import json

import pytest

from tests.builders import EXAMPLE, parse_tsv


def run(shell, species, **settings):
    rows = "".join(f"{name}\t{EXAMPLE / name}.fa.gz\t{EXAMPLE / name}.gff3.gz\n" for name in species)
    shell.write("samples.tsv", "species\tgenome\tannotation\n" + rows)
    shell(
        "cdsift run -o out --threads 2",
        shell.write("e.yaml", json.dumps({"samples": "samples.tsv", **settings})),
    )
    return parse_tsv(shell.read("out/metrics.tsv"))


def m_values(rows):
    return {(row["model"], row["sampling"]): float(row["m_value"]) for row in rows}


def test_length_counts_only_until_it_is_matched(shell):
    found = m_values(
        run(shell, ["human"], experiment="bamm-schemes", schemes=["gt", "dup"], order=4, search=[1])
    )
    assert found["length only", "whole"] > 0.6
    assert found["length only", "length-matched"] == pytest.approx(0.5, abs=0.02)
    assert found["stack", "whole"] > found["gt_o4", "whole"]
    assert (shell.folder / "out" / "models" / "001_human" / "ba1.yaml").exists()


def test_stop_codons_tell_only_in_frame(shell):
    found = m_values(run(shell, ["human"], experiment="bamm-frames", schemes="stop:4"))
    assert found["stop_o4, frame 0", "whole"] > 0.85 > 0.7 > found["stop_o4, frame 1", "whole"]


@pytest.mark.parametrize(
    ("settings", "count"),
    [
        ({"experiment": "bamm-orders", "orders": [2, 3]}, 6),
        ({"experiment": "bamm-best-k"}, 3),
        ({"experiment": "bamm-stack"}, 4),
    ],
)
def test_stacks(shell, settings, count):
    rows = run(shell, ["human"], schemes=["ba2", "dup"], **settings)
    assert len(rows) == count
    assert max(m_values(rows).values()) > 0.7


def test_utrs_need_an_annotation_that_has_them(shell):
    with pytest.raises(AssertionError, match="no record has the class 'utr5'"):
        run(shell, ["human"], experiment="bamm-utrs", schemes="gt")


def test_signal_features_do_better_together(shell):
    auc = {
        row["model"]: float(row["auc"])
        for row in run(shell, ["yeast"], experiment="ar-mixtures", lengths=180, orders=3, count=1000)
    }
    assert auc["ar_paired_p3+hybrid-gmm"] > auc["ar_paired_p3-gmm"] + 0.05
    assert auc["hybrid-gmm"] > 0.85


def test_the_comparison_gives_every_family_the_same_fragments(shell):
    rows = run(
        shell,
        ["yeast", "methanosarcina"],
        experiment="comparison",
        lengths=[120, 50_000],
        count=300,
        folds=2,
        frame_examples=10_000,
    )
    assert len(rows) == 7 * 4
    assert {(row["positives"], row["negatives"]) for row in rows} == {("300", "300")}
    assert max(rows, key=lambda row: float(row["auc"]))["model"] == "frame"
    assert len(parse_tsv(shell.read("out/speed.tsv"))) == 7
    assert "50,000 bp was left out" in shell.read("out/report.html")
