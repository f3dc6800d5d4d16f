"""The model card's figures: a model trained without the test genera is measured on them, beside the peers.

It needs minimap2, and CPAT's prebuilt models in the folder that CDSIFT_CPAT_MODELS names.
"""

import random
import subprocess
from dataclasses import replace

import numpy as np
from Bio.Data import CodonTable
from sklearn.metrics import roc_auc_score

import cdsift
from cdsift.calling.prior import estimate_coding_share, likeliest_shares, score_histogram
from tests.benchmarks import bundled_model, inputs
from tests.benchmarks import frame_test_sets as sets
from tests.benchmarks.common import markdown_table, publish
from tests.benchmarks.frame_data import TEST
from tests.builders import revcomp
from tests.shared_data import ROOT

PAGE = "model-card.md"
FIRST_RELEASE = "5ea9fcf:tools/cdsift/resources/model.json"
SEEN_BY_FIRST_RELEASE = ("Arabidopsis", "Drosophila", "Homo", "Mus")
"""Mouse is too like human to count as unseen."""
KINDS = ("Bacteria", "Archaea", "Eukaryotes", "Viruses", "Organelles")
SHARES = (0.02, 0.5, 0.9)
TRUSEQ = "AGATCGGAAGAGCACACGTCTGAACTCCAGTCACATCACG"
TAILS = {
    "Poly-G": "G" * 40,
    "Poly-A": "A" * 40,
    "TruSeq adapter": TRUSEQ,
    "Nextera adapter": "CTGTCTCTTATACACATCTCCGAGCCCACGAGACTAAGGC",
    "20 bases of TruSeq, then poly-G": TRUSEQ[:20] + "G" * 20,
}


def table(name, header, rows):
    cells = [[f"{cell:.3f}" if isinstance(cell, float) else cell for cell in row] for row in rows]
    publish(PAGE, name, markdown_table(header, cells))


def first_release_model():
    def make(path):
        path.write_bytes(subprocess.check_output(["git", "show", FIRST_RELEASE], cwd=ROOT))

    return cdsift.load_model(inputs.once("first-release.json", make))


def auc(records, *rankings):
    return max(roc_auc_score(records.is_coding, np.nan_to_num(scores)) for scores in rankings)


def right_frames(records, calls):
    return ((calls.strand == records.strands) & (calls.frame == records.phases))[records.phases >= 0].mean()


def measures(records, models):
    """The AUC of both models and both peers, and then each model's share of right frames."""
    calls = [cdsift.score(records.texts, model) for model in models]
    aucs = [auc(records, one.score) for one in calls] + [auc(records, *own) for own in records.peers.values()]
    return [*aucs, *(right_frames(records, one) for one in calls)]


def clean_reads(reads, models):
    found = {
        (kind, genus, length): measures(by_length[length], models)
        for (kind, genus), by_length in reads.items()
        for length in sets.PEER_LENGTHS
        if length in by_length
    }
    groups = {
        "All": lambda kind, genus: True,
        "New to 0.1.0 too": lambda kind, genus: genus not in SEEN_BY_FIRST_RELEASE,
    }
    groups |= {name: lambda kind, genus, name=name: kind == name for name in KINDS}
    rows = []
    for length in sets.PEER_LENGTHS:
        for name, belongs in groups.items():
            own = [values for key, values in found.items() if key[2] == length and belongs(*key[:2])]
            means = np.mean(own, axis=0)
            ratios = "{:.2f} ({:.2f})".format(*(1 - means[:2]) / (1 - means[2]))
            ours, frames = ("{:.3f} ({:.3f})".format(*pair) for pair in (means[:2], means[4:]))
            rows.append((f"{length} bp", f"{name} ({len(own)})", ours, *means[2:4], ratios, frames))
    peers = ("Pyrodigal", "FragGeneScanRs")
    table(
        "reads",
        ("Reads", "Genera", "AUC", *peers, "Our 1 - AUC / Pyrodigal's", "Right strand and frame"),
        rows,
    )

    def cell(key, part):
        return " / ".join(f"{value:.3f}" for value in found[key][part]) if key in found else ""

    rows = [
        (
            key[1] + "\\*" * (key[1] in SEEN_BY_FIRST_RELEASE),
            *(cell((*key, length), slice(4)) for length in sets.PEER_LENGTHS),
            cell((*key, 100), slice(4, 6)),
        )
        for key in reads
    ]
    table("genera", ("Genus", "AUC, 100 bp", "AUC, 250 bp", "Right frame, 100 bp"), rows)


def by_length(scores):
    """Genera count alike, and so do the classes."""
    rows = []
    for length in sets.LENGTHS:
        own = [classes for (_, _, its_length), classes in scores.items() if its_length == length]
        gaps = np.zeros(10)
        for classes in own:
            for truth, some in zip((1, 0), classes, strict=True):
                chances = 1 / (1 + np.exp(-some))
                gaps += np.bincount(np.minimum(chances * 10, 9).astype(int), chances - truth, 10) / len(some)
        called = np.mean([[(some > 0).mean() for some in classes] for classes in own], axis=0)
        rows.append((f"{length:,} bp", len(own), *called, np.abs(gaps).sum() / (2 * len(own))))
    header = (
        "Length",
        "Genera",
        "Coding reads called coding",
        "Non-coding reads called coding",
        "Calibration error",
    )
    table("lengths", header, rows)


def pooled(reads, length, step, kinds=KINDS):
    some = [
        by_length[length] for (kind, _), by_length in reads.items() if kind in kinds and length in by_length
    ]
    columns = (
        np.concatenate([getattr(one, name)[::step] for one in some])
        for name in ("is_coding", "strands", "phases")
    )
    return sets.Records([text for one in some for text in one.texts[::step]], *columns)


def with_errors(text, generator, substitutions, indels):
    bases = list(text)
    for rate, change in ((substitutions, False), (indels, True)):
        for place in generator.sample(range(len(text)), int(rate * len(text) + generator.random())):
            other = generator.choice("ACGT".replace(text[place], ""))
            bases[place] = generator.choice(("", text[place] + other)) if change else other
    return "".join(bases)


def is_called(texts, model, **options):
    return cdsift.score(texts, model, **options).call == "coding"


def untrimmed_reads(reads, models):
    records = pooled(reads, 100, 11)
    generator = random.Random(0)
    before = [is_called(records.texts, model) for model in models]
    rows = []
    for name, tail in TAILS.items():
        tails = [with_errors(tail, generator, 0.01, 0) for _ in records.texts]
        cells = []
        for order in (1, -1):
            texts = ["".join(pair[::order]) for pair in zip(records.texts, tails, strict=True)]
            after = [is_called(texts, model) for model in models]
            kept = (now[was & records.is_coding].mean() for was, now in zip(before, after, strict=True))
            cells += ["{:.3f} ({:.3f})".format(*kept), after[0][~before[0] & ~records.is_coding].mean()]
        rows.append((name, *cells))
    header = (
        "Tail",
        "After the read: coding calls kept",
        "Turned coding",
        "Before it: kept",
        "Turned coding",
    )
    table("tails", header, rows)


def respelt(records, number, generator):
    """Half of the codons of each amino acid that has gained a stop codon become that codon."""
    standard, code = (CodonTable.unambiguous_dna_by_id[one].forward_table for one in (1, number))
    gained = [codon for codon in code if codon not in standard]

    def respell(codon):
        choices = [own for own in gained if code[own] == standard.get(codon)]
        return generator.choice(choices) if choices and generator.random() < 0.5 else codon

    texts = []
    for text, strand, phase in zip(records.texts, records.strands, records.phases, strict=True):
        if phase >= 0:
            sense = text if strand == "+" else revcomp(text)
            sense = sense[:phase] + "".join(respell(sense[at : at + 3]) for at in range(phase, len(sense), 3))
            text = sense if strand == "+" else revcomp(sense)
        texts.append(text)
    return replace(records, texts=texts)


def genetic_codes(reads, models):
    standard = pooled({key: own for key, own in reads.items() if key[1] != "Hepatoplasma"}, 150, 7, KINDS[:2])
    cases = {
        f"Prokaryotes, respelt in code {n}": (respelt(standard, n, random.Random(0)), n)
        for n in (11, 4, 25, 15, 6)
    }
    for key, number in (
        (("Bacteria", "Hepatoplasma"), 4),
        (("Eukaryotes", "Tetrahymena"), 6),
        (("Organelles", "Mitochondria"), 2),
    ):
        cases[f"{key[1]}, code {number}"] = (reads[key][150], number)
    rows = []
    for name, (records, number) in cases.items():
        cells = []
        for model, code in ((models[0], number), (models[0], "auto"), (models[1], number)):
            calls = cdsift.score(records.texts, model, genetic_code=code)
            called = [
                (calls.call[side] == "coding").mean() for side in (records.is_coding, ~records.is_coding)
            ]
            cells.append(" / ".join(f"{value:.2f}" for value in (*called, right_frames(records, calls))))
        rows.append((name, *cells))
    table("codes", ("Reads", "Code stated", "Not stated", "0.1.0"), rows)


def transcripts(by_genus, models):
    rows = []
    for genus, records in by_genus.items():
        scores = [cdsift.score(records.texts, model).score for model in models]
        forward = cdsift.score(records.texts, models[0], strand="forward").score
        generator = random.Random(0)
        noisy = is_called([with_errors(text, generator, 0, 0.01) for text in records.texts], models[0])
        called = scores[0] > 0
        peers = (auc(records, *records.peers[name]) for name in ("CPAT, human", "CPAT, own"))
        aucs = (auc(records, scores[0]), auc(records, forward), auc(records, scores[1]), *peers)
        shares = (
            called[records.is_coding],
            called[~records.is_coding],
            noisy[called & records.is_coding],
            noisy[~records.is_coding],
        )
        rows.append((genus, *aucs, *map(np.mean, shares)))
    rows.append(("Mean", *np.mean([row[1:] for row in rows], axis=0)))
    header = ("Genus", "AUC", "With `--strand forward`", "0.1.0", "CPAT, human model", "CPAT, own model")
    header += (
        "mRNAs called coding",
        "lncRNAs called coding",
        "1% indels: mRNAs' calls kept",
        "lncRNAs called coding",
    )
    table("transcripts", header, rows)


def real_reads(models):
    records = sets.kept("illumina", sets.illumina_reads)
    found = measures(records, models)
    called = [is_called(records.coding().texts, model).mean() for model in models]
    pairs = ("{:.3f} ({:.3f})".format(*pair) for pair in (called, found[:2], found[4:]))
    rows = [("Illumina, *S. pneumoniae*", f"{len(records.texts):,}", *pairs, *found[2:4])]
    for name, file, preset in (
        ("Nanopore", "nanopore_e_coli.fq.gz", "map-ont"),
        ("PacBio", "pacbio_clr_e_coli.fq.gz", "map-pb"),
    ):
        texts = sets.kept(name, lambda file=file, preset=preset: sets.long_reads(file, preset))
        called = "{:.3f} ({:.3f})".format(*(is_called(texts, model).mean() for model in models))
        rows.append((f"{name}, *E. coli*", len(texts), called, "", "", "", ""))
    header = ("Reads", "Judged", "Coding reads called coding", "AUC", "Right strand and frame")
    table("real", (*header, "Pyrodigal's AUC", "FragGeneScanRs's AUC"), rows)


def coding_shares(scores):
    """Each sample has every record of its genus, weighted to the share and to 10,000 records."""

    def histogram(classes, share):
        coding, noncoding = (score_histogram(some) / len(some) for some in classes)
        return 10_000 * (share * coding + (1 - share) * noncoding)

    rows = []
    for length in (100, 150, 250, "Transcripts"):
        own = {genus: classes for (_, genus, its_length), classes in scores.items() if its_length == length}
        for share in SHARES:
            histograms = np.array([histogram(classes, share) for classes in own.values()])
            estimates = np.array([estimate_coding_share(one) for one in histograms])
            errors = np.abs(estimates - share)
            worst = f"{list(own)[errors.argmax()]}, {estimates[errors.argmax()]:.2f}"
            plain = np.abs(likeliest_shares(histograms) - share).mean()
            mixed = estimate_coding_share(histograms.mean(axis=0))
            name = f"{length} bp" if length != "Transcripts" else length
            rows.append(
                (
                    name,
                    f"{share:.0%}",
                    mixed,
                    errors.mean(),
                    plain,
                    f"{(errors <= 0.04).sum()} of {len(own)}",
                    worst,
                )
            )
    header = (
        "Records",
        "True share",
        "Estimate, genera mixed",
        "Mean error, one genus",
        "Without the correction",
    )
    table("shares", (*header, "Genera within 0.04", "Worst estimate"), rows)


def main():
    models = (cdsift.load_model(bundled_model.without_test_genera()), first_release_model())
    reads = sets.read_sets(TEST)
    by_genus = sets.transcript_sets(TEST)
    every = {(*key, length): records for key, own in reads.items() for length, records in own.items()}
    every |= {("Eukaryotes", genus, "Transcripts"): records for genus, records in by_genus.items()}
    scores = {}
    for key, records in every.items():
        found = np.nan_to_num(cdsift.score(records.texts, models[0]).score)
        scores[key] = (found[records.is_coding], found[~records.is_coding])
    clean_reads(reads, models)
    transcripts(by_genus, models)
    coding_shares(scores)
    by_length(scores)
    untrimmed_reads(reads, models)
    genetic_codes(reads, models)
    real_reads(models)


if __name__ == "__main__":
    main()
