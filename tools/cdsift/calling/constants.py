"""The numbers, other than learned ones, that a frame-aware model's results depend on.

Every model file holds its own, under "constants", and scoring uses no others. A nat is one unit of natural log
odds. The bounds are checked when a file is read.
"""

from typing import Annotated

from msgspec import Meta, Struct

from cdsift.core.genetic_code import GeneticCode

GC_BINS = 8
"""The tables have a row for each of this many ranges of GC content."""
AMINO_ACID_CLASSES = 4

Count = Annotated[int, Meta(ge=1, le=1_000_000)]
Steps = Annotated[int, Meta(ge=1, le=4096)]
Share = Annotated[float, Meta(ge=0, le=1)]
Weight = Annotated[float, Meta(ge=0, le=100)]
Nats = Annotated[float, Meta(ge=-100, le=100)]


class Units(Struct, frozen=True, forbid_unknown_fields=True):
    """Tables, inputs and weights are whole numbers of small steps, so that their sums are exact."""

    table_steps_per_nat: Steps
    input_steps: Steps
    weight_steps: Steps


class Inputs(Struct, frozen=True, forbid_unknown_fields=True):
    """How a sequence is described to the networks."""

    genetic_code: int
    """Groups codons by amino acid for the inputs, whatever code the sequence is translated with."""
    amino_acid_classes: Annotated[
        tuple[str, ...], Meta(min_length=AMINO_ACID_CLASSES, max_length=AMINO_ACID_CLASSES)
    ]
    gc_percent_edges: Annotated[tuple[Weight, ...], Meta(min_length=GC_BINS - 1, max_length=GC_BINS - 1)]
    fewest_triplets: Count
    """A sequence with fewer known triplets has no score."""
    most_codons: Count
    """The evidence of a longer stretch is scaled down to that of this many."""
    typical_codons: Count
    typical_gc_share: Share
    gc_weight: Weight
    same_base_weight: Weight
    same_amino_acid_weight: Weight
    same_amino_acid_chance: Share
    most_same_amino_acid_excess: Share

    def __post_init__(self) -> None:
        if set("".join(self.amino_acid_classes)) != set(GeneticCode.numbered(self.genetic_code).amino_acids):
            raise ValueError("amino_acid_classes must hold each amino acid of the genetic code")


class StretchSearch(Struct, frozen=True, forbid_unknown_fields=True):
    """How the part of a long record that the networks see is chosen. It does not say where a CDS ends."""

    longest_whole_record: Count
    """A record up to this long is scored whole, and a longer one by its best stretch."""
    shortest: Count
    longest: Count
    gc_block: Count
    """GC content is measured in blocks of about this many bases."""
    pair_odds_weight: Share
    codon_bonus_nats: Nats
    """An unbroken frame is evidence, however untypical its codons."""
    unknown_codon_cost_nats: Nats
    stop_cost_nats: Nats
    gc_poor_genetic_code: int
    gc_rich_genetic_code: int
    """Whose stop codons are charged. The network was trained on GC-poor genomes of both codes."""
    gc_poor_bins: Annotated[int, Meta(ge=0, le=GC_BINS)]

    def __post_init__(self) -> None:
        GeneticCode.numbered(self.gc_poor_genetic_code)
        GeneticCode.numbered(self.gc_rich_genetic_code)


class TieBreak(Struct, frozen=True, forbid_unknown_fields=True):
    """When the second network is asked to choose between frames."""

    within_nats: Nats
    above_nats: Nats
    longest_record: Count


class Ranking(Struct, frozen=True, forbid_unknown_fields=True):
    """Among its surest calls the network has had few errors to learn from, and ranks poorly.

    Typical codons move a score up. A stop codon in the likeliest frame, as in the remnant of a gene, moves it down.
    """

    typical_from_nats: Nats
    typical_to_nats: Nats
    typical_weight: Share
    sure_nats: Nats
    share_lost_to_a_stop: Share
    """Of the score above `sure_nats`."""
    gc_rich_share: Share
    """From this GC content on, the stops are those of the stretch search's GC-rich code."""


class Repeats(Struct, frozen=True, forbid_unknown_fields=True):
    """The network has seen tandem repeats, but a unit that looks coding can still sway it."""

    least_recurrence: Weight
    """Only sequences with this much of the input RECURRENCE are searched."""
    fewest_copies: Count
    longest_unit: Count
    most_changes: Share
    highest_nats: Nats
    """No frame of a repeat scores more."""


class CdsSearch(Struct, frozen=True, forbid_unknown_fields=True):
    """How a CDS is placed around a coding stretch. The genetic code is the user's."""

    pair_odds_weight: Share
    codon_bonus_nats: Nats
    other_start_cost_nats: Nats
    """Of a start codon that does not stand for methionine inside a gene."""
    open_end_cost_nats: Nats
    """Of a CDS that starts before the record does."""
    no_start_cost_nats: Nats
    """Of one with no start codon after the last stop, such as an exon."""
    doubtful_stop_nats: Nats
    """A stop is reported as doubtful if the stretch has this much evidence beyond it."""


class Constants(Struct, frozen=True, forbid_unknown_fields=True):
    units: Units
    inputs: Inputs
    stretch_search: StretchSearch
    tie_break: TieBreak
    ranking: Ranking
    repeats: Repeats
    cds_search: CdsSearch
    lookalike_share: Annotated[float, Meta(ge=0, lt=1)]
    """The share of non-coding DNA that looks just like a gene. It keeps probability below 1 / (1 + share)."""


VERSION_1 = Constants(
    Units(table_steps_per_nat=64, input_steps=128, weight_steps=512),
    Inputs(
        genetic_code=1,
        # Small, hydrophobic, polar and helix-breaking: helices, sheets and turns show in their order.
        amino_acid_classes=("ASTH", "ILVMFYWC*", "KRQDEN", "GP"),
        gc_percent_edges=(29.0, 36.0, 43.0, 50.0, 57.0, 64.0, 71.0),
        fewest_triplets=12,
        most_codons=600,
        typical_codons=32,
        typical_gc_share=0.5,
        gc_weight=5.0,
        same_base_weight=0.5,
        same_amino_acid_weight=4.0,
        same_amino_acid_chance=0.07,
        most_same_amino_acid_excess=0.2,
    ),
    StretchSearch(
        longest_whole_record=320,
        shortest=45,
        longest=300_000,
        gc_block=1500,
        pair_odds_weight=0.5,
        codon_bonus_nats=0.08,
        unknown_codon_cost_nats=0.125,
        stop_cost_nats=20.0,
        gc_poor_genetic_code=4,
        gc_rich_genetic_code=1,
        gc_poor_bins=3,
    ),
    TieBreak(within_nats=1.0, above_nats=-4.0, longest_record=144),
    Ranking(
        typical_from_nats=5.0,
        typical_to_nats=45.0,
        typical_weight=0.15,
        sure_nats=1.0,
        share_lost_to_a_stop=0.6,
        gc_rich_share=0.5,
    ),
    Repeats(least_recurrence=0.9, fewest_copies=3, longest_unit=120, most_changes=0.17, highest_nats=-10.0),
    CdsSearch(
        pair_odds_weight=0.35,
        codon_bonus_nats=0.05,
        other_start_cost_nats=1.5,
        open_end_cost_nats=1.25,
        no_start_cost_nats=8.0,
        doubtful_stop_nats=1.5,
    ),
    lookalike_share=0.03,
)
"""What a model file of format version 1 is read with, as it names none. frame-train writes the same."""
