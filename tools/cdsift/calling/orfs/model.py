"""The bundled ORF model: every number on which the choice of a long record's CDS depends."""

from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from cdsift.core.arrays import Floats, Ints

BUNDLED = Path(__file__).parents[2] / "resources" / "orfs.npz"


@dataclass(frozen=True)
class OrfSettings:
    """What is chosen and not learned. Lengths are in bases, and scores in nats (natural log odds).

    An ORF's gain is the highest sum of the coding table over any run of its codons.
    """

    lowest_gc_edge: float = 0.33
    gc_bin_width: float = 0.07
    gc_bins: int = 7
    """The tables have a row for each of these ranges of GC content."""

    lowest_searched_score: float = -2.0
    """A long record that scores more has its likeliest ORF reported, even if it is not called coding."""
    tail_margin: int = 12
    """A long record's start or stop codon may lie this far into an adapter or a tail, such as poly-A."""
    shortest_cds: int = 30
    weakest_gain: float = 4.0
    long_cds: int = 150
    """An ORF is a candidate if it has this gain, or is this long from a start codon."""
    overshadowing_gain: float = 25.0
    weakest_further_gain: float = 6.0
    """But if only ATG starts genes and its sequence has an ORF with the first gain, it needs the second."""
    shadow_overlap: float = 0.7
    shadow_margin: float = 12.0
    """It is dropped if this share of it lies in another with twice its gain and this much more."""
    strong_gain: float = 12.0
    neighbour_reach: int = 4000
    """The network is told of the ORFs that lie this near, and where those with a strong gain end."""
    most_gain_lost: float = 25.0
    """A start is a candidate unless it loses this much of the ORF's gain."""

    agreement_odds: float = 3.0
    """Added, in the choice of a record's first gene, to the ORF in the frame that was scored."""
    weakest_further_gene: float = 1.0
    shortest_further_part: int = 120
    """A record's other genes need these log odds; and if they are partial, this length."""
    fewest_sure_genes: int = 3
    """Where so many have them, the record is no mRNA, and any ORF that is likelier than not is a gene."""
    longest_overlap: int = 90
    """Of two genes. It is also at most half of the shorter."""

    fewest_transcripts: int = 100
    weakest_teacher: float = 18.0
    """A sample with so many records of one gene, of this gain, teaches its own rule for open 5' ends."""
    leader_bases: int = 200
    known_case_bases: int = 750
    """It counts this much of each UTR, and looks at this much of the CDS of each known case."""
    imagined_triplets: float = 1000.0
    imagined_starts: float = 30.0
    network_pull: float = 2.0
    """These hold what is learned from a small sample near the network's rule."""
    most_open_odds: float = 5.0
    """Of the sample's prior."""

    chance_orf: int = 250
    most_missing_indels: float = 5.0
    intact_share: float = 0.12
    """A record is not corrected if its scored ORF is this share of it, and at the sample's rate would hold this many
    indels beyond the length that is open by chance."""

    shortest_gap: int = 6
    """A run of this many N is of unknown length, so the frame is found anew beyond it."""
    longest_bridged_gap: int = 1000
    weakest_continuation: float = 0.0
    """A gene goes on beyond a run of N if an ORF with these log odds is open there."""

    fewest_packed_genes: int = 3
    shortest_eukaryotic_spacer: int = 80
    packed_share: float = 0.2
    """If no code is stated, a record has the prokaryotes' if it has so many genes, and this share lie closer."""
    code_reach: int = 750
    """Other codes are weighed in the scored frame, to this far on either side of the scored stretch."""
    most_weighed_genes: int = 100
    """Of one contig."""
    code_table_weight: float = 0.8
    switch_chance: float = 0.002
    """Of going into a CDS, or out of one, at any codon."""
    stop_ratio: float = 0.06
    false_stop_ratio: float = 0.05
    """How likely a stop codon is at a CDS's end, and inside a damaged CDS, against outside one."""
    damaged_share: float = 0.1
    rare_code_share: float = 0.0005
    """The shares of records that are expected to be damaged, and to have each code that their sample does not show."""
    sample_records: int = 4000
    sample_bases: int = 1_000_000
    sampled_bases: int = 6_000_000
    """A sample is the first records, up to the last number of bases, thinned evenly to the one before it."""
    least_code_share: float = 0.05
    least_code_evidence: float = 10.0
    """A sample shows a code if, among its first records, it has this share and adds this to the log likelihood."""


@dataclass(frozen=True, eq=False)
class OrfModel:
    settings: OrfSettings = OrfSettings()
    tables: dict[str, Floats] = field(default_factory=dict)
    """Log odds, by name:

    coding: by GC bins, codons and the codons after them: a CDS against DNA out of frame.
    leader: the same against a 5' UTR.
    first_codons: by eukaryotes and prokaryotes, and codons: near a start against further in.
    contexts: by the same two, places around a start codon, and triplets: a true start against a false one.
    """
    layers: tuple[Floats, ...] = ()
    """The network's weights, each with its biases as a last row. It gives a start's rank, and its ORF's log odds."""

    @property
    def gc_bin_of_percent(self) -> Ints:
        settings = self.settings
        edges = settings.lowest_gc_edge + settings.gc_bin_width * np.arange(settings.gc_bins - 1)
        return np.searchsorted(np.round(100 * edges), np.arange(101), "right")

    def write(self, stream: BinaryIO) -> None:
        """Write it as named NumPy arrays, which hold data only."""
        arrays: dict[str, Any] = {f"settings.{name}": value for name, value in vars(self.settings).items()}
        arrays |= {f"tables.{name}": table.astype(np.float16) for name, table in self.tables.items()}
        arrays |= {f"layers.{number}": layer for number, layer in enumerate(self.layers)}
        np.savez(stream, **arrays)

    @classmethod
    def read(cls, path: Path) -> "OrfModel":
        with np.load(path) as arrays:
            settings = {one.name: arrays[f"settings.{one.name}"].item() for one in fields(OrfSettings)}
            tables = {
                key.removeprefix("tables."): arrays[key].astype(np.float32)
                for key in arrays
                if key.startswith("tables.")
            }
            layers = tuple(arrays[key] for key in arrays if key.startswith("layers."))
        return cls(OrfSettings(**settings), tables, layers)


@cache
def bundled_orf_model() -> OrfModel:
    return OrfModel.read(BUNDLED)
