"""The bundled frameshift model: every number on which the following of genes through errors depends."""

import json
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO, Literal

import msgspec
import numpy as np

from cdsift.core.arrays import Floats

BUNDLED = Path(__file__).parents[2] / "resources" / "frameshifts.npz"
GC_LEVELS = np.linspace(0.2, 0.8, 13)
Source = Literal["microbe", "transcript"]
"""What a sequence is taken for: a piece of a prokaryote's genome, or a eukaryote's mRNA."""


@dataclass(frozen=True)
class GeneLayout:
    """How genes lie in one kind of sequence. Lengths are means, in bases."""

    gene_length: float
    tandem_gap: float
    facing_gap: float
    parting_gap: float
    """Between genes on one strand; between two genes' ends; and between two genes' starts."""
    tandem_share: float
    """Of gaps."""
    coupled_share: float
    """Of genes: those whose stop codon overlaps the next one's start codon."""
    odd_start_share: float
    odd_stop_share: float
    """Of genes: those that seem to lack such a codon even with no error, as when they overlap another."""
    other_start_weight: float
    """How common each other start codon is, beside that of methionine."""
    gc_reach: int
    """Tables are chosen by the GC content this far to either side."""
    evidence_weight: float
    """Odds of codons are raised to this power, as genes differ more than one table can say."""


@dataclass(frozen=True)
class PathWeights:
    """What the chosen path gains and loses. It gains 1 for a base that is surely in the frame that it is given."""

    gap: float = 3.5
    """For a base that is surely non-coding, and is left out of genes."""
    coding: float = 1.5
    """Lost for one that is surely coding in any frame, and is left out."""
    correction: float = 3.0
    """Lost for each."""
    sure_end: int = 40
    """For a gene's start or stop that is sure."""
    any_end: float = 12.0
    """Lost for each."""
    shortest_gene: int = 60
    shares_bases: bool = False
    """Whether a base may be read twice, in place of a deleted one. If not, the rest of that codon is left out.

    Even so, a CDS never grows longer than its gene's span, on which gffread would overrun its memory.
    """


@dataclass(frozen=True)
class RecordRule:
    """How `coding-score` judges its coding records."""

    shortest: int = 300
    """A shorter record could not show its errors."""
    indel_classes: tuple[float, ...] = (1e-5, 0.002, 0.009, 0.03)
    """The rates that are tried. The first stands for a clean record, and the third is tried first."""
    substitutions: float = 0.002
    """Even when clean, so that a stop codon which is read through is no sign of noise."""
    noisy_odds: float = 9.0
    odds_among_clean: float = 14.0
    odds_among_noisy: float = -2.0
    """The log odds of noisy against clean that a record needs to be corrected: alone, and in such samples."""
    cost_a_base: float = 0.0025
    free_bases: int = 2000
    """Introns and other non-coding DNA look a little like noise, so a long record's odds must grow with it."""
    first_look_share: float = 0.3
    """The part of those odds that it needs at the first rate, as a transcript, to be tried further."""

    window: int = 6000
    sample_bases: int = 100_000
    fewest_records: int = 5
    fewest_clean_records: int = 15
    clean_share: float = 0.08
    """A sample is clean if fewer of its records are noisy by their own evidence."""
    handicap: float = 0.5
    noisy_share: float = 0.6
    noisy_sample_odds: float = 20.0
    """It is noisy if, with that handicap on each record's odds, this share is fitted with these log odds."""
    least_coding_share: float = 0.3
    """Where fewer of the long records are called coding, many of those calls are false, and look like noise."""
    learning_bases: int = 400_000
    learning_rounds: int = 2
    learned_evidence_weight: float = 0.87
    """It replaces the layout's, as a sample's own codons deserve more trust."""
    path: PathWeights = PathWeights(correction=2.0)


@dataclass(frozen=True)
class GeneOdds:
    """A logistic regression: the log odds that a decoded gene lies mostly on a true one of its strand."""

    base: float = -9.85
    frame_chance: float = 8.27
    log_length: float = 0.72
    root_of_indels: float = 10.6
    weakest: float = -0.4
    """Genes with higher log odds are reported."""


@dataclass(frozen=True)
class ScanRule:
    """How `coding-scan` judges a block of sequences, and which finder then gets them."""

    indel_classes: tuple[float, ...] = (2e-5, 0.001, 0.003, 0.01, 0.03, 0.09)
    """The rates that the network tells apart. The first stands for clean DNA."""
    substitutions_an_indel: float = 0.5
    """What is expected until it is learned."""
    window: int = 6000
    sample_bases: int = 150_000
    most_windows: int = 400
    suspect_odds: float = 1.0
    """A window is suspect if its log odds under some rate of errors, against none, are higher."""
    fewest_suspects: float = 0.3
    sure_suspect_odds: float = 3.0
    """With a smaller share of such windows, and hardly any with these odds under a high rate, a block is clean."""
    surest_window: float = 12.0
    """The most that one window counts."""
    noisy_odds: tuple[float, ...] = (0, 20.0, 9.0, 4.0, 4.0, 4.0)
    """By class: the least log odds for a block, or a lone sequence, to be noisy. Nature makes a few frameshifts."""
    odds_among_clean: float = 4.5
    """The same for one among sequences that are mostly clean."""
    least_odds_a_base: float = 2.5e-4
    """DNA with few genes, such as a plant's mitochondrion, looks faintly noisy throughout."""
    noisy_majority: float = 0.6
    """With this share of noisy windows, all of a block is noisy but for sequences that are plainly clean."""
    plainly_clean: float = 10.0
    noisy_minority: float = 0.08
    minority_odds: float = 7.0
    """If this share have these odds for a class from `first_high_class` on, each sequence is judged for those."""
    first_high_class: int = 3
    longest_read: int = 200_000
    """Among clean sequences, a longer one is clean too."""
    spared_share: float = 0.12
    spared_deviations: float = 2.5
    """Errors spare no gene. If so many are whole beyond chance, the others have decayed or have introns."""
    lowest_indels: float = 0.00065
    lowest_substitutions: float = 0.015
    least_coding_share: float = 0.55
    """With fewer errors of both kinds, or a low rate and fewer coding bases, a block is clean."""
    highest_natural_rate: float = 0.02
    highest_intron_rate: float = 0.005
    """Decay and introns never look like more than these."""
    highest_rate_for_codes: float = 0.05
    """Above it, codes cannot be told apart, and all get code 11."""
    code_sample_bases: int = 30_000
    smallest_bin: int = 60_000
    smallest_bin_share: float = 0.1
    """Bins below both limits are pooled for their codes and rates, and read with the general tables."""
    code_handicaps: dict[int, float] = field(default_factory=lambda: {4: 1e-4, 15: 2e-3, 6: 2e-3})
    full_handicap_rate: float = 0.03
    """By code, for each base: what unusual codons can gain under it. It is less, in proportion, at lower rates."""
    code_prior_weight: float = 3.0
    substitutions_for_codes: float = 0.01
    odd_code_odds: float = 7.0
    """The log odds that another genetic code needs over code 11."""
    learning_bases: int = 400_000
    block_learning_bases: int = 1_500_000
    """The most that is learned from: for a genome, and for all of them together."""
    learning_rounds: int = 2
    highest_rate_to_correct: float = 0.006
    """Up to here, sequences are corrected and go to the usual finder. Above, the decoder's own genes are better."""
    path: PathWeights = PathWeights(correction=6.0)
    """For those that are corrected."""
    gene_odds: GeneOdds = GeneOdds()


@dataclass(frozen=True)
class FrameshiftSettings:
    """What is chosen and not learned. Lengths are in bases, and scores in nats (natural log odds)."""

    microbe: GeneLayout = GeneLayout(950, 90, 110, 230, 0.66, 0.14, 0.04, 0.02, 0.1, 600, 0.9)
    transcript: GeneLayout = GeneLayout(1300, 1500, 1500, 400, 0.1, 0, 0.002, 0.002, 0.01, 250, 0.7)
    path: PathWeights = PathWeights(shares_bases=True)
    """For the genes that are reported as they are decoded."""
    records: RecordRule = RecordRule()
    scan: ScanRule = ScanRule()
    freed_stop_share: float = 0.5
    """The share of its amino acid that a stop codon is expected to take, in a code where it stands for one."""
    coupled_by_four: float = 0.7
    """The share of coupled genes that overlap by four bases, as in ATGA. The others overlap by one."""
    shortest_gap: int = 6
    """A run of this many N is a gap of unknown length, and cuts a gene in two."""

    codon_prior: float = 2000.0
    pair_prior: float = 800.0
    upstream_prior: float = 100.0
    rate_prior: float = 2000.0
    """How many imagined counts hold what is learned from a sample near what was expected."""


@dataclass(frozen=True, eq=False)
class Usage:
    """How often each word turns up in one kind of DNA, under the standard code or the one that it was learned in."""

    coding: Floats
    noncoding: Floats
    """By level of GC content, by triplet, by the triplet after it. In coding DNA, they are codons."""
    upstream: Floats
    """By level and hexamer: its odds of being a ribosome binding site, against being non-coding DNA."""


@dataclass(frozen=True, eq=False)
class FrameshiftModel:
    settings: FrameshiftSettings
    usages: dict[str, Usage]
    """By source."""
    layers: list[Floats]
    """Of the network with which a scan judges the error rate. The last row of each has its biases."""

    def layout(self, source: Source) -> GeneLayout:
        return self.settings.microbe if source == "microbe" else self.settings.transcript

    def write(self, stream: BinaryIO) -> None:
        """Write it as named NumPy arrays, which hold data only."""
        arrays: dict[str, Any] = {f"layer.{rank}": layer for rank, layer in enumerate(self.layers)}
        for source, usage in self.usages.items():
            for name, table in vars(usage).items():
                arrays[f"{source}.{name}"] = np.log(table + 1e-12).astype(np.float16)
        np.savez(stream, settings=json.dumps(msgspec.to_builtins(self.settings)), **arrays)

    @classmethod
    def read(cls, path: Path) -> "FrameshiftModel":
        with np.load(path) as arrays:
            usages = {
                source: Usage(*(np.exp(arrays[f"{source}.{name}"], dtype=np.float32) for name in _TABLES))
                for source in ("microbe", "transcript")
            }
            settings = msgspec.json.decode(arrays["settings"].item(), type=FrameshiftSettings)
            return cls(settings, usages, [arrays[key] for key in arrays if key.startswith("layer.")])


_TABLES = ("coding", "noncoding", "upstream")


@cache
def bundled_frameshift_model() -> FrameshiftModel:
    return FrameshiftModel.read(BUNDLED)
