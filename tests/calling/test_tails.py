"""Untrimmed reads are judged by their inserts. Shares of right answers are regression floors."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cdsift
from cdsift.calling.constants import DEFAULTS
from cdsift.calling.tails import find_inserts
from cdsift.core.dna import Sequences
from tests.builders import fasta, parse_fasta, parse_tsv, random_dna, revcomp

TRUSEQ = "AGATCGGAAGAGCACACGTCTGAACTCCAGTCAC"
NEXTERA = "CTGTCTCTTATACACATCT"
READ_THROUGH = TRUSEQ + "ATTACTCG" + "ATCTCGTATGCCGTCTTCTGCTTG" + "A" * 12 + "G" * 30
TAILS = {
    "poly-G": "G" * 40,
    "poly-A with errors": "A" * 15 + "C" + "A" * 19 + "T" + "A" * 4,
    "poly-T": "T" * 40,
    "TruSeq": TRUSEQ,
    "TruSeq with an error": TRUSEQ[:20] + "A" + TRUSEQ[21:],
    "TruSeq's first bases": TRUSEQ[:13],
    "Nextera and poly-G": NEXTERA + "G" * 21,
    "poly-A and TruSeq": "A" * 20 + TRUSEQ,
    "read-through": READ_THROUGH,
}


def inserts_of(texts):
    return find_inserts(Sequences.of(texts), DEFAULTS.tails).texts()


@pytest.mark.parametrize("tail", TAILS.values(), ids=TAILS)
@pytest.mark.parametrize("length", [40, 110, 1000])
def test_tails_are_cut_from_either_end_and_strand(tail, length):
    inserts = [f"CC{random_dna(length, seed)}CC" for seed in range(20)]
    for joined in ([text + tail for text in inserts], [tail + text for text in inserts]):
        found = inserts_of(joined)
        # Bases of the insert that happen to continue the tail go with it.
        assert all(own in text and len(own) > length - 12 for own, text in zip(found, inserts, strict=True))
        assert inserts_of(map(revcomp, joined)) == list(map(revcomp, found))


def test_a_short_insert_is_preferred_to_what_follows_its_adapter():
    insert = random_dna(30)
    assert inserts_of([insert + TRUSEQ + random_dna(80, 1)]) == [insert]


def test_clean_reads_are_left_whole():
    reads = [random_dna(150, seed) for seed in range(3000)]
    assert np.mean(np.array(inserts_of(reads)) == reads) > 0.995


@given(
    st.lists(st.sampled_from((*TAILS.values(), "N", "ACGTTGCA", random_dna(170))), max_size=6).map("".join)
)
def test_any_record_has_the_same_insert_on_both_strands(text):
    forward, reverse = inserts_of([text, revcomp(text)])
    assert forward in text
    assert reverse == revcomp(forward)


def test_a_bare_adapter_has_no_score_and_a_bare_run_does_not_code():
    assert list(cdsift.score([TRUSEQ + "G" * 100, "G" * 150]).call) == ["uncertain", "noncoding"]


def test_the_tool_gives_the_call_and_the_peptide_of_the_insert(shell, genes):
    reads = [gene[60:171] for gene in genes] + [random_dna(111, seed) for seed in range(60)]
    results = []
    for texts in (reads, [text + READ_THROUGH for text in reads], ["T" * 40 + text for text in reads]):
        table = shell("coding-score -o - --proteins p.faa", shell.write("in.fa", fasta(texts)))
        results.append(
            (parse_tsv(table), {one["id"]: one["sequence"] for one in parse_fasta(shell.read("p.faa"))})
        )
    (clean, peptides), *untrimmed = results
    for (rows, own_peptides), shift in zip(untrimmed, (0, 40), strict=True):
        assert np.mean([row["call"] == other["call"] for row, other in zip(rows, clean, strict=True)]) > 0.95
        assert np.mean([own_peptides.get(name, "-") in peptide for name, peptide in peptides.items()]) > 0.9
        assert all(shift < int(row["start"]) <= int(row["end"]) <= shift + 111 for row in rows)
