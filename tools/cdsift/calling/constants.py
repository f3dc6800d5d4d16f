"""The numbers, other than learned ones, that a frame-aware model's results depend on.

Every model file holds its own, under "constants", and scoring uses no others. A nat is one unit of natural log
odds. The bounds are checked when a file is read.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from cdsift.core.genetic_code import STANDARD, GeneticCode

GC_BINS = 8
"""The tables have a row for each of this many ranges of GC content."""
AMINO_ACID_LETTERS = "".join(sorted(set(STANDARD.amino_acids)))
"""Counting the stop."""
PEPTIDE_TABLES = 2

Count = Annotated[int, Meta(ge=1, le=1_000_000)]
Steps = Annotated[int, Meta(ge=1, le=4096)]
Share = Annotated[float, Meta(ge=0, le=1)]
Weight = Annotated[float, Meta(ge=0, le=100)]
Nats = Annotated[float, Meta(ge=-100, le=100)]


def require_each_amino_acid(classes: tuple[str, ...]) -> None:
    if set("".join(classes)) != set(AMINO_ACID_LETTERS):
        raise ValueError("the classes must hold each amino acid")


class Units(Struct, frozen=True, forbid_unknown_fields=True):
    """Tables, inputs and weights are whole numbers of small steps, so that their sums are exact."""

    table_steps_per_nat: Steps
    input_steps: Steps
    weight_steps: Steps


class Inputs(Struct, frozen=True, forbid_unknown_fields=True):
    """How a sequence is described to the networks."""

    genetic_code: int
    """Groups codons by amino acid for the inputs, unless the user states another code."""
    gc_percent_edges: Annotated[tuple[Weight, ...], Meta(min_length=GC_BINS - 1, max_length=GC_BINS - 1)]
    fewest_triplets: Count
    """A sequence with fewer known triplets has no score."""
    most_codons: Count
    """The evidence of a longer stretch is scaled down to that of this many."""
    typical_codons: Count
    typical_gc_share: Share
    gc_weight: Weight
    same_base_weight: Weight

    def __post_init__(self) -> None:
        GeneticCode.numbered(self.genetic_code)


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


class Repeats(Struct, frozen=True, forbid_unknown_fields=True):
    """Which tandem repeats are looked for, to tell the networks how near a sequence comes to being one."""

    least_recurrence: Weight
    """Only sequences with this much of the input RECURRENCE are searched."""
    fewest_copies: Count
    longest_unit: Count


class Peptides(Struct, frozen=True, forbid_unknown_fields=True):
    """The words of a table of short peptides."""

    classes: Annotated[tuple[str, ...], Meta(min_length=1, max_length=len(AMINO_ACID_LETTERS))]
    """The amino acids of one class count as the same."""
    length: Literal[2, 4, 6]

    def __post_init__(self) -> None:
        require_each_amino_acid(self.classes)

    @property
    def words(self) -> int:
        return len(self.classes) ** self.length


class Tails(Struct, frozen=True, forbid_unknown_fields=True):
    """How adapters and runs of one base are found at a record's ends. A matching base scores one."""

    adapters: Annotated[tuple[Annotated[str, Meta(pattern="^[ACGT]{8,200}$")], ...], Meta(max_length=100)]
    """Each as it is read after the insert. Their reverse complements are looked for too."""
    mismatch_cost: Count
    least_run_score: Count
    least_adapter_score: Count
    edge_bonus: Count
    """For a match that takes in the adapter's first base, and again for one that reaches an end of the record."""
    reach: Steps
    """Adapters are looked for within this many bases of each end."""
    shortest_insert: Count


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
    repeats: Repeats
    peptides: tuple[Peptides, Peptides]
    tails: Tails | None
    """With None, records are scored as they come."""
    cds_search: CdsSearch


class SecondLook(Struct, frozen=True, forbid_unknown_fields=True):
    """Which sequences the quick network leaves to the careful one."""

    lowest_nats: Nats
    highest_nats: Nats
    """Those that score between these two."""
    frame_lead_nats: Nats
    """And those that score more, if their best frame leads by less than this."""
    rival_nats: Nats
    """If it leads by less than this, the sequence is seen from the second best frame as well."""
    longest_short_read: Count
    short_read_margin_nats: Nats
    """Each of the four limits is this much wider for a short read, whose second look costs less and gains more."""


class Chains(Struct, frozen=True, forbid_unknown_fields=True):
    """How runs of codons are followed through frameshifts, around a long record's best stretch."""

    reach: Count
    """In bases, on either side of the stretch."""
    pair_odds_weight: Share
    codon_bonus_nats: Nats
    shift_costs_nats: tuple[Weight, Weight]
    """One chain is found with each: for records with few errors, and with many."""


NO_PEPTIDES = (Peptides((AMINO_ACID_LETTERS,), 2),) * 2
"""For a model whose peptide tables say nothing."""
SECOND_LOOK = SecondLook(
    lowest_nats=-2.0,
    highest_nats=2.0,
    frame_lead_nats=1.5,
    rival_nats=0.75,
    longest_short_read=130,
    short_read_margin_nats=1.0,
)
CHAINS = Chains(reach=5000, pair_odds_weight=0.8, codon_bonus_nats=0.04, shift_costs_nats=(3.5, 1.5))
DEFAULTS = Constants(
    Units(table_steps_per_nat=64, input_steps=128, weight_steps=512),
    Inputs(
        genetic_code=1,
        gc_percent_edges=(29.0, 36.0, 43.0, 50.0, 57.0, 64.0, 71.0),
        fewest_triplets=12,
        most_codons=200,
        typical_codons=32,
        typical_gc_share=0.5,
        gc_weight=5.0,
        same_base_weight=0.5,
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
    Repeats(least_recurrence=0.9, fewest_copies=3, longest_unit=120),
    (
        Peptides(tuple(AMINO_ACID_LETTERS), 4),
        Peptides(("A", "ST", "DN", "EQ", "KR", "FYWH*", "G", "P", "IVCLM"), 6),
    ),
    Tails(
        adapters=(
            "AGATCGGAAGAGCACACGTCTGAACTCCAGTCAC",  # TruSeq, read 1
            "AGATCGGAAGAGCGTCGTGTAGGGAAAGAGTGTAGATCT",  # TruSeq, read 2
            "AGATCGGAAGAGCGGTTCAGCAGGAATGCCGAGACCG",  # Illumina's earlier paired-end kits
            "CTGTCTCTTATACACATCTCCGAGCCCACGAGAC",  # Nextera, read 1
            "CTGTCTCTTATACACATCTGACGCTGCCGACGA",  # Nextera, read 2
            "TGGAATTCTCGGGTGCCAAGGAACTCCAGTCAC",  # TruSeq small RNA, read 1
            "GATCGTCGGACTGTAGAACTCTGAAC",  # TruSeq small RNA, read 2
            "ATCTCGTATGCCGTCTTCTGCTTG",  # P7, which follows the index
            "GTGTAGATCTCGGTGGTCGCCGTATCATT",  # P5, likewise
            "AAGTCGGAGGCCAAGCGGTCTTAGGAAGACAA",  # MGI, read 1
            "AAGTCGGATCGTAGCCATGTCGTTCTGTGAGCCAAGGAGTTG",  # MGI, read 2
        ),
        mismatch_cost=3,
        least_run_score=12,
        least_adapter_score=16,
        edge_bonus=4,
        reach=160,
        shortest_insert=20,
    ),
    CdsSearch(
        pair_odds_weight=0.35,
        codon_bonus_nats=0.05,
        other_start_cost_nats=1.5,
        open_end_cost_nats=1.25,
        no_start_cost_nats=8.0,
        doubtful_stop_nats=1.5,
    ),
)
"""With the two above, what frame-train writes."""
