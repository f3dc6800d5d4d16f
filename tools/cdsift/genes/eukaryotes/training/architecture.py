"""The network as PyTorch trains it: a U-Net that reads one strand.

Each level has a quarter of the positions of the one below. As 4 leaves 1 when divided by 3, neighbours on every level
are one reading frame apart, and a dilation of 3 stays in frame.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from cdsift.core.genetic_code import UNKNOWN_CODON
from cdsift.genes.eukaryotes.alphabet import AMINO_ACID_COUNT, OUTPUT_COUNT, WORD_COUNT

_POOLING = 4


@dataclass(frozen=True)
class Level:
    """The width of one level, and the dilations of its convolutions before and after the levels above it."""

    channels: int
    before: tuple[int, ...]
    after: tuple[int, ...]


LEVELS = (
    Level(32, (3,), (2, 3)),
    Level(64, (1, 3), (3, 1)),
    Level(64, (1, 3, 9), (3, 1)),
    Level(96, (1, 3, 9), (2,)),
)


class Residual(nn.Module):
    """Adds a convolution of the rectified values to them."""

    def __init__(self, channels: int, dilation: int) -> None:
        super().__init__()
        self.convolution = nn.Conv2d(
            channels, channels, (1, 3), padding=(0, dilation), dilation=(1, dilation)
        )

    def forward(self, values: Tensor) -> Tensor:
        return values + self.convolution(values.relu())


class UNet(nn.Module):
    """One level with all those above it. Values have the shape (window, channel, 1, position)."""

    def __init__(self, levels: tuple[Level, ...]) -> None:
        super().__init__()
        own, *above = levels
        self.before = nn.Sequential(*(Residual(own.channels, dilation) for dilation in own.before))
        self.after = nn.Sequential(*(Residual(own.channels, dilation) for dilation in own.after))
        self.above = UNet(tuple(above)) if above else None
        if above:
            self.pool = nn.Conv2d(own.channels, above[0].channels, (1, _POOLING), stride=(1, _POOLING))
            self.spread = nn.Conv2d(above[0].channels, _POOLING * own.channels, 1)
        self.channels = own.channels

    def by_position(self, context: Tensor) -> Tensor:
        """Deal the channels of each position of the level above out to its positions on this one."""
        return context.permute(0, 2, 3, 1).reshape(len(context), 1, -1, self.channels).permute(0, 3, 1, 2)

    def forward(self, values: Tensor) -> Tensor:
        values = self.before(values)
        if self.above is not None:
            values = values + self.by_position(self.spread(self.above(self.pool(values.relu())).relu()))
        return self.after(values)


class GeneNetwork(nn.Module):
    """From the word that starts at each base, to the logits that `alphabet` lists."""

    def __init__(self) -> None:
        super().__init__()
        channels = LEVELS[0].channels
        self.words = nn.Parameter(torch.zeros(WORD_COUNT, channels))
        self.codons = nn.Parameter(0.4 * torch.randn(2, UNKNOWN_CODON + 1, channels))
        self.amino_acids = nn.Parameter(0.4 * torch.randn(AMINO_ACID_COUNT, channels))
        self.amino_acid_pairs = nn.Parameter(torch.zeros(AMINO_ACID_COUNT**2, channels))
        self.body = UNet(LEVELS)
        self.head = nn.Conv2d(channels, OUTPUT_COUNT, 1)

    def embeddings(self, codons: Tensor, amino_acids: Tensor) -> Tensor:
        """Return each word's vector, given its two codons and what they stand for, each as two rows."""
        pairs = amino_acids[0] * AMINO_ACID_COUNT + amino_acids[1]
        return (
            self.words
            + functional.embedding(codons[0], self.codons[0])
            + functional.embedding(codons[1], self.codons[1])
            + functional.embedding(amino_acids[0], self.amino_acids)
            + functional.embedding(pairs, self.amino_acid_pairs)
        )

    def forward(self, words: Tensor, embeddings: Tensor) -> Tensor:
        """Return logits of the shape (window, position, output). The windows' length is a multiple of 64."""
        vectors = embeddings.index_select(0, words.flatten()).view(words.shape[0], 1, -1, LEVELS[0].channels)
        if self.training:
            vectors = vectors.bfloat16()
        return self.head(self.body(vectors.permute(0, 3, 1, 2)).relu()).permute(0, 2, 3, 1).flatten(1, 2)
