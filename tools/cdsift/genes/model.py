"""The bundled gene model: every number on which the survey of an assembly and the unspliced finder depend."""

from dataclasses import dataclass, field, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from cdsift.core.arrays import Bytes, Floats, Ints

BUNDLED = Path(__file__).parent.parent / "resources" / "genes.npz"


@dataclass(frozen=True)
class GeneSettings:
    """What is chosen and not learned. Lengths are in bases, and scores in nats (natural log odds)."""

    shortest_gene: int = 90
    shortest_partial_gene: int = 60
    shortest_gap: int = 6
    """A run of this many N is a gap of unknown length, and cuts a gene in two."""
    gc_reach: int = 1500
    """Codon tables are chosen by the GC content this far to either side."""

    nats_an_open_codon: float = 0.03
    """A first look adds this for each codon, so that a long frame with odd codons is still a candidate."""
    weakest_frame: float = -1.0
    weakest_start: float = -18.0
    """The first look drops a frame that scores less, and a start that scores this much less than its frame's best."""
    weakest_seed: float = 4.0
    weakest_neighbour: float = -1.5
    """Frames that score more, at the first look and in the draft, are shown to the next round as neighbours."""
    longest_neighbour_overlap: int = 120
    weakest_draft: float = -6.0
    """The draft drops a frame, or a start within its frame, whose log odds are lower."""

    weakest_gene: float = -0.4
    """Genes with higher log odds are reported. Annotations miss some genes, so the best cut-off lies below zero."""

    surest_examples: float = 1.5
    """Draft genes with higher log odds teach the codons and start signals of their own genome."""
    codon_prior: float = 2000.0
    codon_pair_prior: float = 300.0
    start_prior: float = 12.0
    """How many imagined counts hold what is learned from a genome near what was expected."""
    start_rounds: int = 2
    start_signal_weight: float = 0.35
    """How far a genome's own signals move its examples' starts, from one round of learning to the next."""

    bases_a_bin: int = 60_000
    most_bins: int = 32
    same_genome_distance: float = 0.006
    """Bins of contigs whose words differ by less, in nats a base, are taken for one genome."""

    survey_window: int = 60_000
    survey_windows: int = 4
    survey_stop_cost: float = 2.5
    survey_word_score: float = 3.0
    survey_likely: float = 4.0
    survey_sure: float = 8.0
    survey_ceiling: float = 11.0
    """The survey keeps a running score in each frame. These are its costs and gains, its thresholds and its most."""
    odd_code_share: float = 0.005
    eukaryote_share: float = 0.05
    """The shares of contigs that are expected, before any is seen, to have each unusual code or to be eukaryotic."""
    ciliate_share: float = 0.5
    """In place of the last, for code 6, which is far commoner in ciliates than in phages."""
    long_eukaryote_odds: float = 2.5
    """Added for a long contig, as most of what looks eukaryotic and is not, such as a virus, is short."""
    surest_organism: float = 14.0
    """The most that a long contig's own evidence counts."""
    foreign_share: float = 0.03
    """The part of that expectation that holds however uniform the rest of the assembly is."""
    assembly_pull: float = 0.35
    """The weight of the whole assembly in a contig's prior, against that of its bin."""
    bin_pull: float = 0.25
    """The weight of its bin's evidence for the organism, against that of a contig's own."""
    circular_odds: float = 10.0
    """Against a eukaryote, for a contig whose header says that it is circular."""
    fewest_mitochondrial_words: int = 15
    majority_odds: float = 2.0
    """Added, for a short contig, to the organism that most of its assembly is."""
    neighbours_for_half: float = 4.0
    """With this many other contigs, their verdicts count as much as that expectation."""
    longest_prokaryote: int = 20_000_000
    """A longer sequence is eukaryotic, whatever it looks like."""
    longest_mitochondrion: int = 500_000
    """Of those with codes of their own. Plants' are longer, but have the standard code."""
    mitochondrial_code_margin: float = 0.01
    """Another code replaces the invertebrates' if it finds this share more of the known mitochondrial words."""
    vertebrate_stop_share: float = 0.009
    """Mitochondrial genes that hold fewer of the vertebrates' own stop codons have the vertebrates' code."""
    glycine_margin: float = 10.0
    """The log odds at which code 25 replaces code 4."""

    longest_repeat_period: int = 30
    repeat_share: float = 0.85
    """A gene is a tandem repeat, and is dropped, if this share of its bases recurs at one period."""
    rna_words_in_a_match: int = 2
    rna_widest_gap: int = 300
    rna_fewest_matches: int = 4
    crispr_shortest_repeat: int = 22
    crispr_shortest_spacer: int = 20
    crispr_longest_period: int = 120


@dataclass(frozen=True)
class Network:
    """A multilayer perceptron with rectified hidden layers."""

    weights: list[Floats]
    biases: list[Floats]

    def outputs(self, inputs: Floats) -> Floats:
        """Return a row of outputs for each row of inputs."""
        values = inputs
        for layer, (weights, biases) in enumerate(zip(self.weights, self.biases, strict=True)):
            if layer:
                np.maximum(values, 0, out=values)
            values = values @ weights
            values += biases
        return values


@dataclass(frozen=True, eq=False)
class GeneModel:
    """Training fills it in stage by stage, as each stage's examples come from those before it."""

    settings: GeneSettings = GeneSettings()
    tables: dict[str, Floats] = field(default_factory=dict)
    """Log odds of words of codons or amino acids, and the weights of the words around a start, by name."""
    networks: dict[str, Network] = field(default_factory=dict)
    rna_words: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """Sorted codes of words of ribosomal RNA, on either strand."""
    mitochondrial_words: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """Sorted codes of words of the proteins that mitochondria encode."""

    @cached_property
    def ribosome_pairings(self) -> Bytes:
        """For each word of eight bases, how well it pairs with the end of the small ribosomal RNA."""
        return self.tables["ribosome_pairings"].astype(np.uint8)

    def write(self, stream: BinaryIO) -> None:
        """Write it as named NumPy arrays, which hold data only."""
        arrays: dict[str, Any] = {f"settings.{name}": value for name, value in vars(self.settings).items()}
        arrays |= {f"tables.{name}": table.astype(np.float16) for name, table in self.tables.items()}
        for name, network in self.networks.items():
            for layer, (weights, biases) in enumerate(zip(network.weights, network.biases, strict=True)):
                arrays[f"networks.{name}.{layer}"] = np.vstack((weights, biases))
        words = {name: getattr(self, name).astype(np.int32) for name in ("rna_words", "mitochondrial_words")}
        np.savez(stream, **arrays, **words)

    @classmethod
    def read(cls, path: Path) -> "GeneModel":
        with np.load(path) as arrays:
            settings = {one.name: arrays[f"settings.{one.name}"].item() for one in fields(GeneSettings)}
            tables = {}
            networks: dict[str, Network] = {}
            for key in arrays:
                kind, name = [*key.split("."), ""][:2]
                if kind == "tables":
                    tables[name] = arrays[key].astype(np.float32)
                elif kind == "networks":
                    layer = arrays[key]
                    network = networks.setdefault(name, Network([], []))
                    network.weights.append(layer[:-1])
                    network.biases.append(layer[-1])
            words = [arrays[name].astype(np.int64) for name in ("rna_words", "mitochondrial_words")]
        return cls(GeneSettings(**settings), tables, networks, *words)


@cache
def bundled_gene_model() -> GeneModel:
    return GeneModel.read(BUNDLED)
