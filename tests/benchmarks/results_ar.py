"""Nucleotide accuracy on Burset and Guigo's vertebrate genes, and the sweep on the training genes."""

import cdsift
from tests.benchmarks.common import markdown_table, publish, run, work_folder, write_sheet
from tests.builders import fasta, parse_tsv
from tests.shared_data import genome_files, read_tsv
from tests.shell import Shell


def burset_guigo_metrics(shell):
    """Train the default mixtures on the Genie set, and scan the test records that are not in it."""
    genome, annotation = genome_files("vertebrate_burset_guigo570")
    shared = (genome.parent / "ids_also_in_genie462.txt").read_text().split()
    records = cdsift.read_sequences(genome)
    by_id = {label.id: text for label, text in zip(records.labels, records.sequences, strict=True)}
    shell.write("test.fa", fasta({name: text for name, text in by_id.items() if name not in shared}))
    shell("gtf-to-parents -o parents.fa", *genome_files("human_genie462"))
    shell("fragment-sampler parents.fa -o fragments.fa")
    shell("profile-ar fragments.fa -o profiles.tsv")
    shell("gmm-train profiles.tsv -o mixtures.json")
    shell("coding-scan test.fa --regions mixtures.bed --model mixtures.json")
    shell("roc-report mixtures.bed -o out --genome test.fa --annotation", annotation)
    return parse_tsv(shell.read("out/metrics.tsv"))[0]


if __name__ == "__main__":
    folder = work_folder("ar")
    found = burset_guigo_metrics(Shell(folder))
    right = [float(found[metric]) for metric in ("sensitivity", "specificity")]
    rows = [
        ("Akhtar et al., on the GENSCAN sets", "78.9%", "81.6%", "160.5%"),
        ("`gmm-train`, default settings", *(f"{share:.1%}" for share in (*right, sum(right)))),
    ]
    publish(
        "results-ar.md",
        "nucleotides",
        markdown_table(("Model", "Coding right", "Non-coding right", "Sum"), rows),
    )

    write_sheet(folder / "samples.tsv", ["human_genie462"])
    (folder / "sweep.yaml").write_text("experiment: ar-mixtures\nsamples: samples.tsv\n")
    run("cdsift", "run", folder / "sweep.yaml", "-o", folder / "sweep")
    results = read_tsv(folder / "sweep" / "metrics.tsv")
    models, lengths = (list(dict.fromkeys(row[key] for row in results)) for key in ("model", "length"))
    rows = [
        (model, *(f"{float(row['auc']):.3f}" for row in results if row["model"] == model)) for model in models
    ]
    publish(
        "results-ar.md", "sweep", markdown_table(("Model", *(f"{length} bp" for length in lengths)), rows)
    )
