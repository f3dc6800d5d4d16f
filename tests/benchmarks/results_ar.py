"""Nucleotide accuracy on Burset and Guigo's vertebrate genes, and the sweep on the training genes."""

from tests.genes.test_scan import burset_guigo_test

from tests.benchmarks.common import markdown_table, publish, run, work_folder, write_sheet
from tests.shared_data import read_tsv
from tests.shell import Shell

if __name__ == "__main__":
    folder = work_folder("ar")
    found = burset_guigo_test(Shell(folder))
    rows = [("Akhtar et al., on the GENSCAN sets", "78.9%", "81.6%", "160.5%")]
    for title, name in (("`gmm-train`, default settings", "mixtures"), ("The bundled model", "bundled")):
        right = [float(found[name][metric]) for metric in ("sensitivity", "specificity")]
        rows.append((title, *(f"{share:.1%}" for share in (*right, sum(right)))))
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
