"""The model card's figures: each genus is tested with a model trained without it, beside the peers.

Models are kept between runs; delete the work folder to train them anew.
"""

import json
import os
import random
import shutil
from concurrent.futures import ProcessPoolExecutor
from statistics import mean

import numpy as np
from sklearn.metrics import roc_auc_score

import cdsift
from tests.benchmarks import bundled_model, inputs, peers
from tests.benchmarks.common import markdown_table, publish, run, work_folder
from tests.builders import fasta, revcomp
from tests.shared_data import DATA, genome_index

PAGE = "model-card.md"
FOLDER = work_folder("frame-accuracy")
READS, LENGTHS, FEWEST_READS = 1500, (30, 60, 100, 250, 500, 1000), 50
# Settings were chosen on these, so they are kept out of the headline figures.
VALIDATION = {
    "Campylobacter",
    "Helicobacter",
    "Caulobacter",
    "Synechococcus",
    "Methanosarcina",
    "Ustilago",
    "Drosophila",
}
# The data's own index says that these annotations miss many genes, so some of their "negatives" code.
INCOMPLETE = {"Pseudomonas", "Staphylococcus", "Vibrio"}
DOMAINS = {
    genus: row["domain"]
    for genus, names in bundled_model.GENERA.items()
    for row in genome_index()
    if row["name"] == names[0]
}


def kept(name, compute):
    """A peer's result, which does not change from run to run."""
    path = FOLDER / name
    if not path.exists():
        path.write_text(json.dumps(compute()))
    return json.loads(path.read_text())


def with_errors(text, generator):
    """1% substitutions and 0.1% indels."""
    bases = []
    for base in text:
        lot = generator.random()
        if lot < 0.01:
            bases.append(generator.choice("ACGT".replace(base, "")))
        elif lot < 0.011:
            bases.append(generator.choice(("", base + generator.choice("ACGT"))))
        else:
            bases.append(base)
    return "".join(bases)


def read_test(genus, parents, model, length):
    drawn = cdsift.fragments(parents, length, READS, seed=11, contiguous=True)
    is_coding = np.array(drawn.classes) == "coding"
    smaller = min(is_coding.sum(), (~is_coding).sum())
    if smaller < FEWEST_READS:
        return None
    texts = [revcomp(text) if row % 2 else text for row, text in enumerate(drawn.sequences)]
    calls = cdsift.score(texts, model)
    phased = [(row, label.phase) for row, label in enumerate(drawn.labels) if label.phase is not None]
    balanced = np.concatenate(
        [
            np.random.default_rng(0).choice(np.flatnonzero(side), smaller, replace=False)
            for side in (is_coding, ~is_coding)
        ]
    )
    found = {
        "auc": roc_auc_score(is_coding, calls.score),
        "frame": mean(
            (calls.strand[row], calls.frame[row]) == ("+-"[row % 2], phase) for row, phase in phased
        ),
        "calibration": (calls.probability[balanced], is_coding[balanced]),
    }
    if length in (100, 250):
        generator = random.Random(0)
        faulty = [with_errors(text, generator) for text in texts]
        found["faulty auc"] = roc_auc_score(is_coding, cdsift.score(faulty, model).score)

        def peer_aucs():
            aucs = {}
            for prefix, reads in (("", texts), ("faulty ", faulty)):
                aucs[f"{prefix}pyrodigal"] = roc_auc_score(is_coding, peers.pyrodigal_scores(reads))
                aucs[f"{prefix}fraggenescan"] = max(
                    roc_auc_score(is_coding, one) for one in peers.fraggenescan_scores(reads, bool(prefix))
                )
            return aucs

        found |= kept(f"{genus}.{length}.peers.json", peer_aucs)
    return found


def genus_test(genus):
    name, model_path = bundled_model.GENERA[genus][0], FOLDER / f"without-{genus}.json"
    if not model_path.exists():
        bundled_model.train(model_path, without=genus)
    parents, model = cdsift.read_sequences(inputs.parents(name)), cdsift.load_model(model_path)
    return {length: read_test(genus, parents, model, length) for length in LENGTHS}


def calibration_error(tests):
    probability, is_coding = (
        np.concatenate(some) for some in zip(*(test["calibration"] for test in tests), strict=True)
    )
    return np.abs(
        np.bincount(np.minimum(probability * 10, 9).astype(int), probability - is_coding)
    ).sum() / len(probability)


def transcript_test():
    """No gene of chromosome 20, the only human DNA in training, is among the test transcripts."""
    mrnas, lncrnas = (
        cdsift.read_sequences(DATA / "human_transcripts" / f"{name}.fa.gz").sequences
        for name in ("mrna", "lncrna")
    )
    is_coding = [True] * len(mrnas) + [False] * len(lncrnas)

    def cpat_auc():
        genome, annotation = inputs.plain_genome("human_chr20")
        run("gffread", "-C", "-w", FOLDER / "mrna.fa", "-x", FOLDER / "cds.fa", "-g", genome, annotation)
        run("gffread", "--nc", "-w", FOLDER / "ncrna.fa", "-g", genome, annotation)
        noncoding = cdsift.fragments(
            cdsift.read_sequences(inputs.parents("human_chr20")), 2000, 2000
        ).sequences[-2000:]
        (FOLDER / "noncoding.fa").write_text(fasta(noncoding))
        files = (FOLDER / f"{name}.fa" for name in ("cds", "noncoding", "mrna", "ncrna"))
        return roc_auc_score(is_coding, peers.cpat_scores(mrnas + lncrnas, *files))

    models = {
        "cdsift, bundled": None,
        "cdsift, trained without Homo": cdsift.load_model(FOLDER / "without-Homo.json"),
    }
    rows = []
    for title, model in models.items():
        metrics = cdsift.evaluate(cdsift.score(mrnas + lncrnas, model).score, is_coding)
        rows.append(
            (title, *(f"{value:.3f}" for value in (metrics.auc, metrics.sensitivity, metrics.specificity)))
        )
    rows.append(("CPAT, trained on chromosome 20", f"{kept('cpat.json', cpat_auc):.3f}", "", ""))
    publish(
        PAGE,
        "transcripts",
        markdown_table(("Model", "AUC", "mRNAs called coding", "lncRNAs called non-coding"), rows),
    )


def publish_tables(results):
    def tests(genera, length):
        return [results[genus][length] for genus in genera if results[genus][length]]

    def average(genera, length, key):
        return f"{mean(test[key] for test in tests(genera, length)):.3f}"

    tested = [genus for genus in results if genus not in VALIDATION]
    rows = []
    for title, genera in (
        ("Test", tested),
        ("Test, complete annotation", [genus for genus in tested if genus not in INCOMPLETE]),
        ("All", list(results)),
    ):
        for prefix, reads in (("", "error-free"), ("faulty ", "with errors")):
            for length in (100, 250):
                aucs = [
                    mean(test[prefix + key] for test in tests(genera, length))
                    for key in ("auc", "pyrodigal", "fraggenescan")
                ]
                rows.append(
                    (
                        f"{title} ({len(genera)})",
                        f"{length} bp, {reads}",
                        *(f"{auc:.3f}" for auc in aucs),
                        f"{(1 - aucs[0]) / (1 - aucs[1]):.2f}",
                    )
                )
    publish(
        PAGE,
        "reads",
        markdown_table(
            ("Genera", "Reads", "cdsift", "Pyrodigal", "FragGeneScanRs", "Our 1 - AUC / Pyrodigal's"), rows
        ),
    )

    domains = {
        domain: [genus for genus in results if DOMAINS[genus] == domain]
        for domain in ("Bacteria", "Archaea", "Eukaryota")
    }
    rows = [
        (
            f"{length:,} bp",
            *(average(genera, length, "auc") for genera in domains.values()),
            average(tested, length, "frame"),
            average(results, length, "frame"),
            f"{calibration_error(tests(tested, length)):.3f}",
        )
        for length in LENGTHS
    ]
    pooled = [test for length in LENGTHS if length >= 100 for test in tests(tested, length)]
    rows.append(("100 to 1,000 bp", "", "", "", "", "", f"{calibration_error(pooled):.3f}"))
    header = (
        "Length",
        *(f"AUC, {domain}" for domain in domains),
        "Right frame, test genera",
        "Right frame, all genera",
        "Calibration error, test genera",
    )
    publish(PAGE, "lengths", markdown_table(header, rows))

    rows = [
        (
            f"{genus}*" if genus in VALIDATION else genus,
            *(
                " / ".join(average([genus], length, key) for key in ("auc", "pyrodigal", "fraggenescan"))
                for length in (100, 250)
            ),
            average([genus], 100, "frame"),
        )
        for genus in results
    ]
    publish(
        PAGE,
        "genera",
        markdown_table(("Genus", "AUC, 100 bp", "AUC, 250 bp", "Right frame, 100 bp"), rows),
    )


if __name__ == "__main__":
    assert shutil.which("FragGeneScanRs"), "install it with: cargo install frag_gene_scan_rs"
    for names in bundled_model.GENERA.values():
        list(map(inputs.parents, names))
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        publish_tables(
            dict(zip(bundled_model.GENERA, pool.map(genus_test, bundled_model.GENERA), strict=True))
        )
    transcript_test()
