"""What is learned of one genome."""

from dataclasses import dataclass, fields

import numpy as np

from cdsift.core.arrays import Floats
from cdsift.core.genetic_code import UNKNOWN_CODON
from cdsift.formats.model_file import Document, finite_array
from cdsift.genes.eukaryotes.alphabet import SITE_OUTPUTS
from cdsift.genes.eukaryotes.model import Settings, bundled_model
from cdsift.genes.eukaryotes.site_kernels import MOTIF_FEATURES


@dataclass(frozen=True, eq=False)
class GenomeFit:
    """How a genome differs from the usual, in log odds. So a fit of zeros changes nothing."""

    codon_pairs: Floats
    """Of a codon after another, in a gene against anywhere."""
    motifs: Floats
    """For each kind of site, the weight of each feature of the bases around it."""
    intron_lengths: Floats
    """Of each short length, and then of each class of long introns."""
    coding_share: float
    intron_rate: float
    example_genes: float
    """How many genes it was learned from."""

    @classmethod
    def unfitted(cls, settings: Settings | None = None) -> "GenomeFit":
        """Return the fit that takes a genome to be like those of the training."""
        settings = settings or bundled_model().settings
        return cls(
            codon_pairs=np.zeros((UNKNOWN_CODON, UNKNOWN_CODON)),
            motifs=np.zeros((len(SITE_OUTPUTS), MOTIF_FEATURES)),
            intron_lengths=np.zeros(settings.short_intron_limit + len(settings.long_intron_means)),
            coding_share=0.0,
            intron_rate=0.0,
            example_genes=0,
        )

    def to_document(self) -> Document:
        """Return its numbers by name, for a JSON file. What is read back gives exactly the same genes."""
        return {field.name: np.asarray(getattr(self, field.name)).tolist() for field in fields(self)}

    @classmethod
    def from_document(cls, document: Document) -> "GenomeFit":
        """Undo `to_document`. Raises KeyError, TypeError or ValueError if a part is missing or malformed."""
        shapes = {name: np.shape(value) for name, value in vars(cls.unfitted()).items()}
        parts: Document = {name: finite_array(document[name], *shape)[()] for name, shape in shapes.items()}
        return cls(**parts)


def usual_intron_lengths(settings: Settings) -> Floats:
    """Return the share of introns that have each short length, and then that are in each class of long ones."""
    lengths = np.maximum(np.arange(settings.short_intron_limit), 1)
    short = np.exp(-0.5 * (np.log(lengths / settings.usual_short_intron) / settings.short_intron_spread) ** 2)
    short = short / lengths
    short_share, *long_shares = settings.usual_intron_shares
    return np.append(short_share * short / short.sum(), long_shares)
