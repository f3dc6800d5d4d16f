"""Train the frameshift model: count its tables, and fit the network that judges a window's rate of errors."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cdsift.calling.frameshifts.decoder import Words
from cdsift.calling.frameshifts.model import FrameshiftModel, FrameshiftSettings
from cdsift.calling.frameshifts.weights import ErrorRates, general_grammar
from cdsift.core import dna
from cdsift.core.arrays import Bytes
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import BACTERIAL
from cdsift.datasets.fragments import seeded
from cdsift.genes.noisy.evidence import ODD_CODES, noise_evidence
from cdsift.genes.training.examples import excerpt, recoded_at_random
from cdsift.genes.training.frameshift_usage import count_usages
from cdsift.genes.training.genomes import Genome
from cdsift.genes.training.networks import fit_classifier
from cdsift.genes.training.read_errors import with_errors

_EXCERPTS = 1500
_WINDOWS_AN_EXCERPT = 24
_EXCERPT_BASES = 60_000
_RECODED_SHARE = 0.3
_MADE_UP_SHARE = 0.1
_SPARSE_SHARE = 0.3
"""A eukaryote's DNA that codes less than this is left to its own finder, however noisy."""
_STOPS_A_SUBSTITUTION = 0.04


def _errors_of_class(rank: int, classes: Sequence[float], random: np.random.Generator) -> ErrorRates:
    """Rates that break a gene about as often as the class's own, with any mix of the kinds of error."""
    breaks = classes[rank] * 3 ** random.uniform(-0.5, 0.5)
    if rank <= 2 and random.random() < 0.1:
        return ErrorRates(0, 0, breaks / _STOPS_A_SUBSTITUTION)
    inserted = random.uniform(0.15, 0.85)
    substitutions = min(breaks * random.choice([0, 0.3, 1, 2]) * random.uniform(0.5, 1.5), 0.08)
    return ErrorRates(breaks * inserted, breaks * (1 - inserted), substitutions)


def _window_size(model: FrameshiftModel, random: np.random.Generator) -> int:
    return int(model.settings.scan.window * 50 ** -(random.random() ** 2))


def _examples(genome: Genome, model: FrameshiftModel, random: np.random.Generator) -> list[tuple[Bytes, int]]:
    """Windows of one excerpt, each with its class."""
    rule = model.settings.scan
    contig = excerpt(genome, _EXCERPT_BASES, random)
    is_microbe = genome.organism == "prokaryote"
    if is_microbe and contig.code is BACTERIAL and random.random() < _RECODED_SHARE:
        contig = recoded_at_random(contig, ODD_CODES[random.integers(len(ODD_CODES))].number, random)
    coding = sum(end - start for gene in contig.genes for start, end in gene.segments)
    may_be_noisy = is_microbe or coding < _SPARSE_SHARE * len(contig.letters)
    examples = []
    for _ in range(_WINDOWS_AN_EXCERPT):
        size = min(_window_size(model, random), len(contig.letters))
        start = random.integers(len(contig.letters) - size + 1)
        letters = contig.letters[start : start + size]
        rank = 0
        if may_be_noisy and random.random() < (0.75 if is_microbe else 0.25):
            rank = int(random.integers(1, len(rule.indel_classes)))
            errors = _errors_of_class(rank, rule.indel_classes, random)
            letters = with_errors(letters, errors, random, in_runs=random.random() < 0.4).letters
        examples.append((letters, rank if is_microbe else 0))
    return examples


def _made_up(model: FrameshiftModel, random: np.random.Generator) -> tuple[Bytes, int]:
    """A window with no genes: random bases, a chain of random pairs, or a tandem repeat."""
    size = _window_size(model, random)
    gc = random.uniform(0.2, 0.8)
    shares = np.array([1 - gc, gc, gc, 1 - gc]) / 2
    bases = random.choice(4, size, p=shares)
    kind = random.random()
    if kind < 0.25:
        pairs = np.outer(shares, shares).ravel() * random.lognormal(0, 0.4, 16)
        bases = np.column_stack(np.divmod(random.choice(16, size // 2, p=pairs / pairs.sum()), 4)).ravel()
    elif kind < 0.5:
        is_kept = random.random(size) > random.uniform(0, 0.2)
        bases = np.where(is_kept, np.resize(bases[: int(2 * 100 ** random.random())], size), bases)
    return np.frombuffer(dna.BASES.encode(), np.uint8)[bases], 0


def with_judge(model: FrameshiftModel, genomes: Sequence[Genome], seed: int) -> FrameshiftModel:
    """Return the model with the network for scans. Clean DNA of every kind is one class."""
    random = seeded(seed, "noise")
    group_bases: Counter[str] = Counter()
    for genome in genomes:
        group_bases[genome.group] += genome.bases
    weights = np.array(
        [one.bases / group_bases[one.group] * min(group_bases[one.group], 1e6) ** 0.5 for one in genomes]
    )
    weights *= [2 if genome.organism == "eukaryote" else 1 for genome in genomes]
    chosen = random.choice(len(genomes), _EXCERPTS, p=weights / weights.sum())
    grammar = general_grammar(model, "microbe", BACTERIAL)
    inputs, classes = [], []
    for rows in np.array_split(chosen, 30):
        examples = [one for row in rows for one in _examples(genomes[row], model, random)]
        examples += [_made_up(model, random) for _ in range(int(_MADE_UP_SHARE * len(examples)))]
        windows = Sequences.of([letters.tobytes() for letters, _ in examples])
        inputs.append(noise_evidence(Words.of(windows, grammar), model))
        classes += [rank for _, rank in examples]
    network = fit_classifier(np.vstack(inputs), np.array(classes), hidden=(32, 16), epochs=60, seed=seed)
    layers = [np.vstack(layer) for layer in zip(network.weights, network.biases, strict=True)]
    return replace(model, layers=layers)


def train_frameshift_model(
    genomes: Sequence[Genome], mrnas: Sequence[Genome], seed: int = 1
) -> FrameshiftModel:
    """Return the model that prokaryotes' and eukaryotes' genomes teach, with `mrnas`, whose contigs are those."""
    settings = FrameshiftSettings()
    return with_judge(FrameshiftModel(settings, count_usages(genomes, mrnas, settings), []), genomes, seed)
