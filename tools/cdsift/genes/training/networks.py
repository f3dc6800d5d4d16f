"""Fit the networks with PyTorch."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csr_array
from torch.nn import functional

from cdsift.core import progress
from cdsift.core.arrays import Floats, Ints, expand
from cdsift.genes.model import Network
from cdsift.genes.unspliced import start_kernels

IGNORED = -1
_SIGNALS = 8
_FRAMES_A_STEP = 512
_WRONG_START_SHARE = 0.05
_DECAY = 0.3
_WORD_DECAY = 3.0
_WORD_EPSILON = 0.01


@dataclass(frozen=True)
class FrameExamples:
    """Open reading frames, with a row of inputs for each of their starts."""

    inputs: Floats
    start_counts: Ints
    is_gene: Ints
    true_starts: Ints
    """Which of its own starts each gene has, or IGNORED."""
    words: Ints | None = None
    """With these, the weights of the words around a start are learned too."""

    @classmethod
    def joined(cls, parts: Sequence["FrameExamples"]) -> "FrameExamples":
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*(None if column[0] is None else np.concatenate(column) for column in columns))  # type: ignore[arg-type]


class _Perceptron(torch.nn.Module):
    """Standardises its first inputs by their means and spreads, which `network` folds into the weights."""

    def __init__(self, sample: Floats, sizes: Sequence[int], unscaled_inputs: int = 0) -> None:
        super().__init__()
        self.mean = torch.tensor(np.pad(sample.mean(axis=0, dtype=float), (0, unscaled_inputs))).float()
        spread = np.pad(sample.std(axis=0, dtype=float) + 1e-3, (0, unscaled_inputs), constant_values=1)
        self.spread = torch.tensor(spread).float()
        widths = [len(spread), *sizes]
        self.layers = torch.nn.ModuleList(map(torch.nn.Linear, widths[:-1], widths[1:]))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        values = self.layers[0]((inputs - self.mean) / self.spread)
        for layer in self.layers[1:]:
            values = layer(values.relu())
        return values

    def network(self) -> Network:
        parameters = [one.detach().numpy().T.copy() for one in self.parameters()]
        weights = parameters[0::2]
        biases = parameters[1::2]
        weights[0] /= self.spread.numpy()[:, None]
        biases[0] -= self.mean.numpy() @ weights[0]
        return Network(weights, biases)


def _descend(
    groups: list[dict[str, object]],
    count: int,
    batch: int,
    epochs: int,
    seed: int,
    step: Callable[[Ints], None],
) -> None:
    """Call `step`, which leaves gradients, on shuffled batches of `count` examples."""
    random = np.random.default_rng(seed)
    steps = epochs * -(-count // batch)
    optimiser = torch.optim.AdamW(groups, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        0.006,
        total_steps=steps + 20,
        pct_start=0.1,
        anneal_strategy="linear",
        cycle_momentum=False,
    )

    def batches() -> Iterator[Ints]:
        for _ in range(epochs):
            yield from np.array_split(random.permutation(count), steps // epochs)

    for rows in progress.track(batches(), "Training", steps):
        optimiser.zero_grad()
        step(rows)
        optimiser.step()
        schedule.step()


def _begin(seed: int) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)


def _frame_loss(
    outputs: torch.Tensor, frame_of_start: Ints, is_gene: Ints, true_starts: Ints
) -> torch.Tensor:
    """The counterpart of `Verdicts.of`: a softmax over each frame's starts, which weighs their odds of a gene."""
    frames = torch.from_numpy(frame_of_start)
    zeros = torch.zeros(len(is_gene))
    ranks = outputs[:, 0]
    ranks = ranks - zeros.scatter_reduce(0, frames, ranks.detach(), "amax", include_self=False)[frames]
    log_shares = ranks - zeros.index_add(0, frames, ranks.exp()).log()[frames]
    gene_odds = zeros.index_add(0, frames, log_shares.exp().detach() * outputs[:, 1])
    gene_loss = functional.binary_cross_entropy_with_logits(
        gene_odds, torch.tensor(is_gene).float(), reduction="sum"
    )
    # Annotations have some wrong starts, so no one example may cost much.
    start_loss = -(log_shares[true_starts].exp() + _WRONG_START_SHARE).log().sum()
    return (gene_loss + start_loss) / len(is_gene)


def fit_frames(
    examples: FrameExamples, hidden: Sequence[int], epochs: int, seed: int
) -> tuple[Network, Floats]:
    """Return a network that judges starts and genes, and the weights of the start words if the examples have any."""
    _begin(seed)
    words = examples.words
    sample = examples.inputs[:: 1 + len(examples.inputs) // 50_000]
    perceptron = _Perceptron(sample, [*hidden, 2], 0 if words is None else _SIGNALS)
    word_weights = torch.nn.Parameter(0.01 * torch.randn(start_kernels.NO_WORD + 1, _SIGNALS))
    firsts = np.cumsum(examples.start_counts) - examples.start_counts

    def step(frames: Ints) -> None:
        counts = examples.start_counts[frames]
        frame_of_start, rank = expand(counts)
        rows = firsts[frames][frame_of_start] + rank
        inputs = torch.from_numpy(examples.inputs.take(rows, axis=0)).float()
        if words is not None:
            # As a sparse matrix, this is several times quicker than PyTorch's embeddings.
            own = words.take(rows, axis=0).ravel()
            row_starts = np.arange(0, len(own) + 1, words.shape[1], dtype=np.int32)
            present = csr_array(
                (np.ones(len(own), np.float32), own, row_starts), (len(rows), len(word_weights))
            )
            signals = torch.tensor(present @ word_weights.detach().numpy(), requires_grad=True)
            inputs = torch.cat((inputs, signals), dim=1)
        has_start = examples.true_starts[frames] != IGNORED
        true_starts = (np.cumsum(counts) - counts + examples.true_starts[frames])[has_start]
        loss = _frame_loss(perceptron(inputs), frame_of_start, examples.is_gene[frames], true_starts)
        torch.autograd.backward(loss)
        if words is not None:
            assert signals.grad is not None
            word_weights.grad = torch.from_numpy(present.T @ signals.grad.numpy())

    groups: list[dict[str, object]] = [
        {"params": perceptron.parameters(), "weight_decay": _DECAY},
        {"params": [word_weights], "weight_decay": _WORD_DECAY, "eps": _WORD_EPSILON},
    ]
    _descend(groups, len(firsts), _FRAMES_A_STEP, epochs, seed, step)
    return perceptron.network(), word_weights.detach().numpy().astype(np.float16).astype(np.float32)


def fit_classifier(inputs: Floats, classes: Ints, hidden: Sequence[int], epochs: int, seed: int) -> Network:
    """Return a network whose outputs are the classes' log likelihoods, as if all were equally common."""
    _begin(seed)
    counts = np.bincount(classes)
    perceptron = _Perceptron(inputs, [*hidden, len(counts)])
    log_shares = torch.tensor(np.log(counts / counts.sum())).float()

    def step(rows: Ints) -> None:
        outputs = perceptron(torch.from_numpy(inputs[rows])) + log_shares
        torch.autograd.backward(functional.cross_entropy(outputs, torch.from_numpy(classes[rows])))

    _descend([{"params": perceptron.parameters(), "weight_decay": 0.1}], len(inputs), 512, epochs, seed, step)
    return perceptron.network()
