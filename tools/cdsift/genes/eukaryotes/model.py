"""The bundled model of eukaryotic genes: a network, and every other number on which a result depends."""

import os
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from cdsift.core.arrays import Bytes, Floats
from cdsift.core.genetic_code import UNKNOWN_CODON, GeneticCode
from cdsift.genes.eukaryotes import alphabet

BUNDLED = Path(__file__).parent.parent.parent / "resources" / "eukaryotes"
SETTINGS_FILE = "settings.json"
EMBEDDINGS_FILE = "embeddings.onnx"
NETWORK_FILE = "network.onnx"


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Lengths are in bases, and scores in nats (natural log odds)."""

    weights: dict[str, float]
    """What each kind of evidence counts in the decoder. They are tuned on the validation species."""
    confidence: dict[str, float]
    """The logistic regression that gives a gene's log odds."""

    tile: int = 32_768
    tile_margin: int = 640
    """The network reads a tile at a time, and this much on either side."""
    shortest_gap: int = 6
    """A run of this many N is a gap. An intron may span one, but an exon ends there."""
    weakest_site: float = -7.0
    intron_edge_at_gap: float = -6.0
    """The highest logit for a gene to break off in an intron at a gap. Most genes go on behind it."""
    strongest_base: float = 6.0
    """A base's log odds of coding, or of lying in an intron, are held within this of zero."""
    support_distance: int = 8
    """A site's support is the log odds of coding this far inside its exon."""
    shortest_intron: int = 18
    shortest_gene: int = 60
    weakest_gene: float = 0.0
    most_overlap: float = 0.3
    """A gene is dropped if a better one on the other strand codes on more than this share of its CDS."""

    short_intron_limit: int = 250
    usual_short_intron: float = 75.0
    short_intron_spread: float = 0.55
    long_intron_means: tuple[float, ...] = (250.0, 2_000.0, 20_000.0)
    usual_intron_shares: tuple[float, ...] = (0.62, 0.18, 0.15, 0.05)
    """Before fitting, short introns are log-normal, and each class of long ones is exponential past the limit."""
    usual_coding_share: float = 0.2
    usual_bases_an_intron: float = 600.0
    """Coding bases."""

    fitting_rounds: int = 4
    surest_examples: float = 1.5
    """Genes with higher log odds teach the fit."""
    example_flank: int = 200
    motif_bands: tuple[int, ...] = (-40, 0, 5, -45)
    """For each kind of site, where the band starts whose words count wherever they lie, as a branch point does."""
    motif_penalty: float = 40.0
    motif_steps: int = 30
    intron_smoothing: float = 0.05
    """Each short intron also counts for lengths that differ by about this share."""
    codon_prior: float = 2_000.0
    codon_pair_prior: float = 400.0
    intron_prior: float = 15.0
    sample_prior: float = 20_000.0
    """The imagined codons, codon pairs, introns and bases that hold a fit near the usual."""
    codons_for_half_trust: float = 30_000.0


def _session(path: Path) -> Any:
    # Or ONNX Runtime reports its use to Microsoft, and writes in the home folder. It reads this when imported.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # threads take whole tiles, so that their number changes no sum
    options.enable_mem_pattern = False  # or it would keep a plan for every length of contig
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])


class Network:
    """The network that `training.architecture` defines, run by ONNX Runtime."""

    def __init__(self, folder: Path) -> None:
        self._embedder = _session(folder / EMBEDDINGS_FILE)
        self._body = _session(folder / NETWORK_FILE)
        self._embeddings: dict[int, Floats] = {}

    def logits(self, triplets: Bytes, code: GeneticCode) -> Floats:
        """Return a row of `alphabet`'s outputs for each position of a stretch of one strand, and for one more."""
        if code.number not in self._embeddings:
            codons, amino_acids = alphabet.word_parts(code)
            (self._embeddings[code.number],) = self._embedder.run(
                None, {"codons": codons, "amino_acids": amino_acids}
            )
        padded = np.full(
            (1, (len(triplets) // alphabet.STRIDE + 1) * alphabet.STRIDE), UNKNOWN_CODON, np.uint8
        )
        padded[0, : len(triplets)] = triplets
        inputs = {"words": alphabet.words_of(padded), "embeddings": self._embeddings[code.number]}
        return self._body.run(None, inputs)[0][0, : len(triplets) + 1]


@dataclass(frozen=True)
class EukaryoteModel:
    settings: Settings
    network: Network = field(repr=False)

    @classmethod
    def read(cls, folder: Path) -> "EukaryoteModel":
        """Return the model that training wrote into a folder."""
        return cls(msgspec.json.decode((folder / SETTINGS_FILE).read_bytes(), type=Settings), Network(folder))


@cache
def bundled_model() -> EukaryoteModel:
    return EukaryoteModel.read(BUNDLED)
