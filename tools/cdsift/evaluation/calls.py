"""Evaluation from Python. The call that writes the whole report is `papers.report.write_report`."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from cdsift.core.errors import InputError, UsageError
from cdsift.core.gene import Gene
from cdsift.datasets.annotated_genes import read_annotated_genes
from cdsift.evaluation.genes import GeneAccuracy
from cdsift.evaluation.metrics import Metrics
from cdsift.evaluation.scans import GeneScan, judge_scans, read_gene_scan
from cdsift.evaluation.score_tables import ScoreTable
from cdsift.evaluation.thresholds import parse_threshold
from cdsift.formats.inputs import PathLike
from cdsift.formats.table_reader import Table

_MISSING_IN_PANDAS = ("nan", "<NA>")


def evaluate(
    scores: ArrayLike,
    classes: Iterable[object],
    threshold: float | None = None,
    pair: Sequence[str] | None = None,
) -> Metrics:
    """Measure how well scores tell two classes apart, as `roc-report` does.

    Args:
        scores: A number for each example, in a list, an array or a pandas column. NaN is counted and left out.
        classes: Each example's class name, or True or 1 for coding and False or 0 for non-coding.
            An example whose class is None or NaN is left out.
        threshold: Scores above it are positive calls. By default it is 0.5 if all the scores lie between
            0 and 1, as probabilities do, and 0 if they have both signs. Otherwise there is none, and the
            figures that need one are NaN; `cutoff` suggests one.
        pair: The positive and the negative class, if there are more than two.

    Returns:
        AUC with its interval, sensitivity, specificity, MCC and more. `to_dataframe()` makes them a row.

    Raises:
        InputError: A score is not a number, or the scores are not of two classes.
        UsageError: There is not one score for each class label, or the threshold is not a finite number.
    """
    names = ["" if name in _MISSING_IN_PANDAS else name for name in map(str, classes)]
    try:
        values = np.asarray(scores, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"a score is not a number: {error}") from error
    if values.shape != (len(names),):
        raise UsageError(f"there are {values.size} scores for {len(names)} labels")
    table = Table("the scores", {"label": names}, ["score"], values[:, None], list(range(1, len(names) + 1)))
    (result,) = ScoreTable.of(table, "", pair).results(parse_threshold(threshold))
    return result.metrics


def evaluate_genes(
    called: PathLike | Mapping[str, Sequence[Gene]], genome: PathLike, annotation: PathLike
) -> GeneAccuracy:
    """Measure how many stop codons, exons and whole genes a finder has right, as `roc-report` does.

    Args:
        called: Any gene finder's GFF3 or GTF file, or a dict from each sequence's name to its list of Genes.
        genome: The FASTA file in which the genes were found.
        annotation: The GTF or GFF3 file of the true genes.

    Returns:
        `stop`, `exon` and `gene`, each with its `precision`, `recall`, `f1` and counts. `to_dataframe()` makes
        them three rows.

    Raises:
        InputError: A file cannot be read, or the calls or the annotation are of another genome.
    """
    scan = GeneScan("", None, called) if isinstance(called, Mapping) else read_gene_scan(called, "")
    judge_scans([scan], read_annotated_genes(genome, annotation))
    return scan.genes
