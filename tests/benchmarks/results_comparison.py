"""Every family on the same fragments and folds, in four species from four kingdoms."""

import shutil
from statistics import median

from tests.benchmarks.common import markdown_table, publish, run, work_folder, write_sheet
from tests.shared_data import ROOT, read_tsv

if __name__ == "__main__":
    folder = work_folder("comparison")
    write_sheet(folder / "samples.tsv", ["e_coli_k12", "m_acetivorans", "s_cerevisiae", "d_melanogaster_2R"])
    (folder / "e.yaml").write_text(
        "experiment: comparison\nsamples: samples.tsv\nlengths: [50, 100, 250, 500]\n"
    )
    run("cdsift", "run", folder / "e.yaml", "-o", folder / "results")
    results, speeds = (read_tsv(folder / "results" / name) for name in ("metrics.tsv", "speed.tsv"))
    lengths = sorted({row["length"] for row in results}, key=int)

    def auc(model, length, evaluation):
        return median(
            float(row["auc"])
            for row in results
            if (row["model"], row["length"], row["evaluation"]) == (model, length, evaluation)
        )

    rows = [
        (
            row["model"],
            *(
                f"{auc(row['model'], length, 'cross-validation'):.3f} / {auc(row['model'], length, 'direct'):.3f}"
                for length in lengths
            ),
            f"{float(row['megabases_a_second']):.0f}",
        )
        for row in speeds
        if row["length"] == "250"
    ]
    publish(
        "choosing.md",
        "comparison",
        markdown_table(("Model", *(f"{length} bp" for length in lengths), "Mb a second"), rows),
    )
    shutil.copy(folder / "results" / "length.png", ROOT / "docs" / "images" / "comparison.png")
