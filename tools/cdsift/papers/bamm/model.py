"""The binary abstraction Markov model (Shepard et al. 2012)."""

from dataclasses import dataclass

import numpy as np

from cdsift.core.arrays import Floats
from cdsift.formats.model_file import Document, finite_array
from cdsift.models.interface import Training
from cdsift.models.workspace import Workspace
from cdsift.papers.bamm.chains import Chain
from cdsift.papers.strands import SenseModel


@dataclass(frozen=True, eq=False)
class MarkovModel(SenseModel):
    """What `bamm-train` writes. Its score is the mean of its chains' log-likelihood ratios."""

    kind = "markov"
    chains: tuple[Chain, ...]

    def score_strand(self, workspace: Workspace, reverse: bool) -> Floats:
        total = np.asarray(sum(chain.shared_score(workspace, reverse) for chain in self.chains))
        return total / len(self.chains)

    def parameters(self) -> Document:
        return {
            "both_strand_offset": self.both_strand_offset,
            "chains": [chain.to_document() for chain in self.chains],
        }

    @classmethod
    def from_parameters(cls, name: str, training: Training, document: Document) -> "MarkovModel":
        chains = tuple(Chain.from_document(chain) for chain in document["chains"])
        if not chains:
            raise ValueError("it has no chains")
        return cls(name, training, float(finite_array(document["both_strand_offset"])), chains)
