"""What coding-score says of a whole sample: its summary line, and its row for MultiQC."""

import json
import math
from collections import Counter
from dataclasses import dataclass, field
from html import escape

import numpy as np

from cdsift.calling.calls import histogram_of
from cdsift.calling.code_choice import INFERRED
from cdsift.calling.frameshifts.records import Noise
from cdsift.calling.prior import estimate_coding_share, score_histogram
from cdsift.calling.verdicts import EVEN
from cdsift.core.arrays import Ints
from cdsift.core.genetic_code import BACTERIAL, CODONS, GeneticCode
from cdsift.core.wording import counted, listed
from cdsift.formats.records import Records
from cdsift.models.interface import POSITIVE, UNCERTAIN, Model, Scores

_SUSPICIOUS_SHARE = 0.1
"""If more of the coding records than this have one doubtful stop codon, the summary questions the genetic code."""
_PERCENT = {"min": 0, "max": 100, "suffix": "%", "format": "{:.1f}"}
_MULTIQC_COLUMNS = {
    "coding_share": {
        "title": "Coding",
        "description": "Estimated share of the records, or pairs, that code",
        **_PERCENT,
    },
    "called_coding": {
        "title": "Called coding",
        "description": "Share of the records called coding",
        **_PERCENT,
    },
    "uncertain": {"title": "Too short", "description": "Share of the records with no call", **_PERCENT},
    "records": {"title": "Records", "description": "Reads, contigs or transcripts", "format": "{:,.0f}"},
    "cds": {"title": "CDS", "description": "Coding sequences found", "format": "{:,.0f}"},
}


@dataclass
class Totals:
    """Of one model's results. Those of batches can be added."""

    calls: Ints = field(default_factory=lambda: np.zeros(3, np.int64))
    """By POSITIVE, NEGATIVE and UNCERTAIN."""
    histogram: Ints = field(default_factory=lambda: score_histogram(np.empty(0)))
    pairs: int = 0
    genes: int = 0
    corrected_genes: int = 0
    codes: Counter[int] = field(default_factory=Counter)
    doubtful_stops: Counter[str] = field(default_factory=Counter)
    """These two count records, by their main genes."""

    @classmethod
    def of(cls, records: Records, scores: Scores) -> "Totals":
        totals = cls(np.bincount(scores.call, minlength=3))
        if (genes := scores.genes) is not None:
            totals.histogram = histogram_of(records, scores)
            totals.pairs = 0 if records.is_second_mate is None else int(records.is_second_mate.sum())
            totals.genes = len(genes)
            totals.corrected_genes = int(np.count_nonzero(genes.corrections))
            is_main = genes.is_main
            totals.codes.update(dict(enumerate(np.bincount(genes.code_numbers[is_main]).tolist())))
            by_codon = np.bincount(genes.doubtful_stops[is_main]).tolist()
            totals.doubtful_stops.update(dict(zip(CODONS, by_codon, strict=False)))
        return totals

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(**{name: value + getattr(other, name) for name, value in vars(self).items()})

    @property
    def records(self) -> int:
        return int(self.calls.sum())

    def _code_remarks(self, stated: GeneticCode | None) -> str:
        """What was inferred of the genetic code, and what speaks against the one that was used."""
        remarks = ""
        inferred = {code: count for code in (*INFERRED, BACTERIAL) if (count := self.codes[code.number])}
        if inferred and not stated:
            uses = ", ".join(f"{code.number} for {count:,}" for code, count in inferred.items())
            remarks += f"; inferred genetic code {uses}"
            if INFERRED[0] in inferred:
                remarks += (
                    " (4 stands for any code in which TGA is no stop; for mitochondria give --genetic-code)"
                )
        codon = max(CODONS, key=self.doubtful_stops.__getitem__)
        doubtful = self.doubtful_stops[codon]
        if doubtful > _SUSPICIOUS_SHARE * self.calls[POSITIVE]:
            advice = f"--genetic-code {stated.number} is wrong" if stated else "give its --genetic-code"
            remarks += (
                f"; in {doubtful:,} the CDS is cut at a {codon} beyond which the frame still looks coding"
                f" (if {codon} is no stop in this organism, {advice})"
            )
        return remarks

    def summary(self, models: list[Model], stated: GeneticCode | None, prior: float, noise: Noise) -> str:
        """Return the line that coding-score prints."""
        summary = f"scored {counted(self.records, 'sequence')}"
        if self.pairs:
            alone = self.records - 2 * self.pairs
            rest = f", and {counted(alone, 'read')} with no mate next in the file" if alone else ""
            summary += f" ({counted(self.pairs, 'pair')}{rest})"
        if len(models) > 1:
            return f"{summary} with {len(models)} models"
        if calls := +Counter(dict(zip(models[0].call_names, self.calls.tolist(), strict=True))):
            summary += f": {listed(calls)}" + (f", with a prior of {prior:g}" if prior != EVEN else "")
        if self.histogram.any():
            summary += f"; an estimated {estimate_coding_share(self.histogram):.1%} code"
        if self.genes > self.calls[POSITIVE]:
            summary += f"; {self.genes:,} CDS in all"
        if noise.errors:
            summary += f"; error rate about {noise.errors.indels:.2%} indels"
        if self.corrected_genes:
            summary += f"; corrected errors in {self.corrected_genes:,} CDS"
        return summary + self._code_remarks(stated)

    def format_multiqc(self, sample: str) -> bytes:
        """Return MultiQC's custom content. It joins the files of several samples into one table."""
        shares = self.calls / max(self.records, 1)
        row = {
            "coding_share": 100 * estimate_coding_share(self.histogram),
            "called_coding": 100 * shares[POSITIVE],
            "uncertain": 100 * shares[UNCERTAIN],
            "records": self.records,
            "cds": self.genes,
        }
        section = {
            "id": "cdsift_coding_score",
            "section_name": "cdsift: coding share",
            "description": "How much of each sample codes for protein. The estimate allows for wrong calls.",
            "plot_type": "table",
            "pconfig": {"id": "cdsift_coding_share", "title": "cdsift: coding share"},
            "headers": _MULTIQC_COLUMNS,
            # MultiQC puts names into its page as they are, and JSON has no NaN.
            "data": {
                escape(sample): {
                    name: round(value, 2) for name, value in row.items() if not math.isnan(value)
                }
            },
        }
        return json.dumps(section, indent=1).encode() + b"\n"
