"""Train the network. A step's batch depends only on the seed and the step, so a run can be resumed exactly."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cdsift.core.genetic_code import UNKNOWN_CODON
from cdsift.genes.eukaryotes import alphabet
from cdsift.genes.eukaryotes.training.architecture import GeneNetwork
from cdsift.genes.eukaryotes.training.corpus import Corpus
from cdsift.genes.eukaryotes.training.labels import IGNORED
from cdsift.genes.eukaryotes.training.windows import WindowSettings, draw_batch

_MUON_RATE = 0.006
_ADAM_RATE = 0.004
_WEIGHT_DECAY = 0.02
_WARM_UP_STEPS = 100
_DECAY_SHARE = 0.4
"""The rates fall to zero over this last share of the steps."""
_SITE_WEIGHT = 200.0
_REGION_STEP = 5
"""Neighbouring bases teach the same, so the regions' loss takes one in this many."""
_STEPS_A_CHECKPOINT = 500


class _Muon:
    """Momentum whose steps are made orthogonal (Jordan et al. 2024). PyTorch's own takes no convolutions."""

    def __init__(self, weights: Sequence[Tensor]) -> None:
        self.weights = weights
        self.momenta = [torch.zeros_like(weight) for weight in weights]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        by_shape: dict[torch.Size, list[tuple[Tensor, Tensor]]] = {}
        for weight, momentum in zip(self.weights, self.momenta, strict=True):
            assert weight.grad is not None
            momentum.lerp_(weight.grad, 0.05)
            by_shape.setdefault(weight.shape, []).append((weight, weight.grad.lerp(momentum, 0.95)))
        for shape, pairs in by_shape.items():
            steps = _orthogonalised(torch.stack([direction for _, direction in pairs]).flatten(2))
            for (weight, _), step in zip(pairs, steps, strict=True):
                weight.mul_(1 - rate * _WEIGHT_DECAY).sub_(step.reshape(shape), alpha=rate)


def _orthogonalised(matrices: Tensor) -> Tensor:
    rows, columns = matrices.shape[1:]
    if rows > columns:
        return _orthogonalised(matrices.mT).mT * (rows / columns) ** 0.5
    values = (matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)).bfloat16()
    for _ in range(5):  # Newton-Schulz
        gram = values @ values.mT
        values = torch.baddbmm(
            values, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), values, beta=3.4445
        )
    return values.float()


def _losses(
    network: GeneNetwork, corpus: Corpus, settings: WindowSettings, random: np.random.Generator
) -> tuple[Tensor, Tensor]:
    """The loss on regions and that on sites, each for a base, on one batch."""
    code, batch = draw_batch(corpus, settings, random)
    triplets = alphabet.triplets_of(batch.bases.reshape(settings.count, -1))
    embeddings = network.embeddings(*map(torch.from_numpy, alphabet.word_parts(code)))
    with torch.autocast("cpu", torch.bfloat16):
        logits = network(torch.from_numpy(alphabet.words_of(triplets)).long(), embeddings).flatten(0, 1)

    before = np.pad(triplets[:, :-3], ((0, 0), (3, 0)), constant_values=UNKNOWN_CODON)
    kinds = alphabet.site_kinds(code)[before, triplets].ravel()
    kinds[batch.sites == IGNORED] = 0
    places = []
    targets = []
    for kind, outputs in enumerate(alphabet.SITE_OUTPUTS):
        positions = np.flatnonzero(kinds & (1 << kind) > 0)
        for output in np.unique(outputs):
            places.append(positions * alphabet.OUTPUT_COUNT + output)
            targets.append(batch.sites[positions] == output)
    site_logits = logits.flatten().index_select(0, torch.from_numpy(np.concatenate(places))).float()
    is_site = torch.from_numpy(np.concatenate(targets)).float()
    site_loss = functional.binary_cross_entropy_with_logits(site_logits, is_site, reduction="sum")

    region_logits = logits[::_REGION_STEP, : alphabet.REGION_COUNT].T.float()
    regions = torch.from_numpy(batch.regions[::_REGION_STEP]).long()
    region_loss = functional.cross_entropy(region_logits[None], regions[None], ignore_index=IGNORED)
    return region_loss, site_loss / len(logits)


def train_network(
    corpus: Corpus, steps: int, seed: int, checkpoint: Path
) -> Iterator[tuple[int, float, float]]:
    """Train, or go on from `checkpoint`. Each time that is written, yield the step and the two mean losses."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    network = GeneNetwork()
    with torch.no_grad():
        network.get_parameter("head.bias")[alphabet.REGION_COUNT :] = -5.0  # few candidates are sites
    matrices = [weight for weight in network.body.parameters() if weight.ndim > 1]
    others = [weight for weight in network.parameters() if all(weight is not matrix for matrix in matrices)]
    muon = _Muon(matrices)
    adam = torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=_WEIGHT_DECAY, fused=True)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        adam.load_state_dict(saved["adam"])
        muon.momenta = saved["muon"]
        done = saved["step"]

    recent = []
    for step in range(done + 1, steps + 1):
        pace = min(step / _WARM_UP_STEPS, 1, (steps + 1 - step) / (_DECAY_SHARE * steps))
        region_loss, site_loss = _losses(
            network, corpus, WindowSettings(), np.random.default_rng((seed, step))
        )
        network.zero_grad()
        torch.autograd.backward(region_loss + _SITE_WEIGHT * site_loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
        muon.step(pace * _MUON_RATE)
        adam.param_groups[0]["lr"] = pace * _ADAM_RATE
        adam.step()
        recent.append((region_loss.item(), _SITE_WEIGHT * site_loss.item()))
        if step % _STEPS_A_CHECKPOINT == 0 or step == steps:
            state = {
                "network": network.state_dict(),
                "adam": adam.state_dict(),
                "muon": muon.momenta,
                "step": step,
            }
            unfinished = checkpoint.with_suffix(".part")
            torch.save(state, unfinished)
            unfinished.replace(checkpoint)
            mean_region_loss, mean_site_loss = np.mean(recent, axis=0)
            yield step, mean_region_loss, mean_site_loss
            recent.clear()
