"""Choose the decoder's weights, and calibrate the genes' scores, on the validation species."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from msgspec import structs
from sklearn.linear_model import LogisticRegression

from cdsift.core.arrays import Floats, Ints, Mask, expand
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import STANDARD
from cdsift.datasets.annotated_genes import AnnotatedGene
from cdsift.evaluation.genes import Matches
from cdsift.genes.eukaryotes import alphabet
from cdsift.genes.eukaryotes.decoder import Calls, Decoder
from cdsift.genes.eukaryotes.fitting import fit_to_sites
from cdsift.genes.eukaryotes.genome_fit import GenomeFit
from cdsift.genes.eukaryotes.model import EukaryoteModel, Settings
from cdsift.genes.eukaryotes.site_kernels import MASKED
from cdsift.genes.eukaryotes.sites import Sites, read_sites
from cdsift.genes.eukaryotes.training import species
from cdsift.genes.eukaryotes.training.labels import IGNORED, both_strands, gene_on_opposite_strand

FIRST_GUESSES = {
    "start.bias": (0.0, 1.0),
    "splice.bias": (1.5, 0.5),
    "start.logit": (1.0, 0.2),
    "end.logit": (0.8, 0.2),
    "donor.logit": (1.0, 0.15),
    "acceptor.logit": (1.0, 0.15),
    "site.positive_logit": (0.0, 0.2),
    "start.support": (0.0, 0.1),
    "end.support": (0.0, 0.1),
    "splice.support": (0.0, 0.1),
    "start.motif": (0.7, 0.4),
    "end.motif": (0.3, 0.3),
    "donor.motif": (1.0, 0.4),
    "acceptor.motif": (1.0, 0.4),
    "splice.intron_rate": (0.5, 0.3),
    "splice.coding_share": (0.0, 0.15),
    "gene.coding_share": (0.3, 0.4),
    "exon.for_coding": (0.006, 0.004),
    "exon.against_coding": (0.008, 0.004),
    "exon.codons": (0.3, 0.15),
    "exon.masked": (-0.01, 0.007),
    "intron.for_intron": (0.0005, 0.0004),
    "intron.usual_length": (0.15, 0.12),
    "intron.fitted_length": (0.7, 0.25),
    "intron.long_decay": (0.15, 0.1),
    "exon_edge.bias": (0.0, 1.5),
    "exon_edge.logit": (1.0, 0.4),
    "intron_edge.bias": (-1.5, 1.5),
    "intron_edge.logit": (1.0, 0.4),
}
"""Each weight's first value, and how far from it the search looks."""
FIRST_SETTINGS = Settings(
    weights={name: value for name, (value, _) in FIRST_GUESSES.items()}, confidence={"one": -2.0, "gain": 1.5}
)

_ROUNDS = 3
_GENERATIONS = 20
_EDGE_GENERATIONS = 3
_PAIRS = 8
_PULL_TO_FIRST_GUESS = 0.0006
_CONTIG = 3_000
_CONTIG_STEP = 12_000
"""Whole chromosomes have few partial genes, so short contigs are cut from them, this far apart."""


def _exon_keys(starts: Ints, ends: Ints) -> Ints:
    """Numbers that mix so well that a gene is known by the sum of its exons' keys."""
    mixed = (starts << 32 | ends) * 0x5851F42D4C957F2D
    return (mixed ^ mixed >> 29) * 0x14057B7EF767814F


@dataclass(frozen=True)
class _Truth:
    """One strand's annotation, in a form that judges calls in a fraction of a millisecond."""

    coding_before: Ints
    ignored_before: Ints
    exons: Ints
    """A row of start and end for each exon of the longest isoforms."""
    exon_keys: Ints
    gene_keys: Ints
    gene_count: int

    @classmethod
    def of(cls, regions: Ints, genes: list[AnnotatedGene]) -> "_Truth":
        forward = sorted((gene for gene in genes if gene.strand == "+"), key=species.coding_length)
        keys = [_exon_keys(*np.array(gene.segments).T) for gene in forward]
        longest = {gene.gene_id: gene for gene in forward}
        is_coding = (regions >= alphabet.CODING) & (regions < alphabet.INTRON)
        return cls(
            coding_before=np.append(0, np.cumsum(is_coding)),
            ignored_before=np.append(0, np.cumsum(regions == IGNORED)),
            exon_keys=np.unique(np.concatenate([[0], *keys])),
            gene_keys=np.unique([0, *(own.sum() for own in keys)]),
            exons=np.array([exon for gene in longest.values() for exon in gene.segments], int).reshape(-1, 2),
            gene_count=len(longest),
        )

    def bases_by_gene(self, calls: Calls, offset: int = 0) -> tuple[Ints, Ints]:
        """Each call's bases that truly code, and those that are judged at all."""
        starts = calls.starts + offset
        ends = calls.ends + offset
        coding = np.bincount(calls.genes, self.coding_before[ends] - self.coding_before[starts])
        ignored = np.bincount(calls.genes, self.ignored_before[ends] - self.ignored_before[starts])
        return coding, calls.lengths - ignored


def _is_among(keys: Ints, known: Ints) -> Mask:
    return known[np.searchsorted(known, keys) % len(known)] == keys


@dataclass(frozen=True)
class ValidationCase:
    """One species, with or without its soft-masking, as the network has read it."""

    name: str
    strands: list[Sites]
    truths: list[_Truth]
    contigs: list[tuple[Sites, _Truth, int]]
    """The forward strands of short contigs, each with where it was cut from."""

    def fitted(self, settings: Settings) -> GenomeFit:
        """Return its fit, and put that into its sites."""
        fit = fit_to_sites(self.strands, STANDARD, settings)
        decoder = Decoder(STANDARD, fit, settings)
        for sites in self.strands + [contig for contig, _, _ in self.contigs]:
            decoder.add_fit(sites)
        return fit

    def accuracy(self, fit: GenomeFit, settings: Settings) -> tuple[float, float, float]:
        """Return the MCC, the exon F1 and the gene F1, nearly as `evaluation` counts them."""
        decoder = Decoder(STANDARD, fit, settings)
        exons = Matches()
        genes = Matches()
        bases = np.zeros(4)
        for sites, truth in zip(self.strands, self.truths, strict=True):
            calls = decoder.decode(sites)
            coding, judged = truth.bases_by_gene(calls)
            is_judged = calls.is_kept & (2 * judged > calls.lengths)
            size = len(sites.strand.triplets) - truth.ignored_before[-1]
            bases += (coding[is_judged].sum(), judged[is_judged].sum(), truth.coding_before[-1], size)
            keys = _exon_keys(calls.starts, calls.ends)
            right = int(_is_among(keys[is_judged[calls.genes]], truth.exon_keys).sum())
            exons += Matches(len(truth.exons), int(is_judged[calls.genes].sum()), right, right)
            right = int(_is_among(np.add.reduceat(keys, calls.first_exons)[is_judged], truth.gene_keys).sum())
            genes += Matches(truth.gene_count, int(is_judged.sum()), right, right)
        both, called, true, size = bases
        mcc = (both * size - called * true) / np.sqrt(1 + called * true * (size - called) * (size - true))
        return float(mcc), exons.f1, genes.f1

    def contig_exons(self, fit: GenomeFit, settings: Settings) -> Matches:
        """Return how the exons called on the short contigs match what lies on them of the true ones."""
        decoder = Decoder(STANDARD, fit, settings)
        matches = Matches()
        for sites, truth, offset in self.contigs:
            calls = decoder.decode(sites)
            called = _exon_keys(calls.starts, calls.ends)[calls.is_kept[calls.genes]]
            starts, ends = (truth.exons - offset).clip(0, _CONTIG).T
            true = _exon_keys(starts, ends)[starts < ends]
            right = len(set(called.tolist()).intersection(true.tolist()))
            matches += Matches(len(true), len(called), right, right)
        return matches


def read_cases(data: Path, model: EukaryoteModel) -> Iterator[ValidationCase]:
    """Yield each validation species as it is, and again without its masking if repeats are a large part of it."""
    for part in species.VALIDATION:
        annotated = part.read(data)
        truths = []
        for sequence in annotated:
            forward, reverse = both_strands(sequence)
            mirrored = [gene_on_opposite_strand(gene, len(forward)) for gene in sequence.genes]
            truths += [_Truth.of(forward.regions, sequence.genes), _Truth.of(reverse.regions, mirrored)]
        sequences = part.letters(data, annotated)
        is_lower = sequences.is_lower
        rows, ranks = expand(sequences.lengths // _CONTIG_STEP)
        starts = sequences.starts[rows] + ranks * _CONTIG_STEP
        contigs = Sequences(sequences.letters, starts, starts + _CONTIG)
        contig_strands = list(read_sites(contigs, is_lower, STANDARD, model, 1, part.name))[::2]
        case = ValidationCase(
            part.name,
            list(read_sites(sequences, is_lower, STANDARD, model, 1, part.name)),
            truths,
            list(zip(contig_strands, [truths[2 * row] for row in rows], ranks * _CONTIG_STEP, strict=True)),
        )
        yield case
        if is_lower is not None and is_lower.mean() > 0.15:
            yield ValidationCase(f"{part.name}, unmasked", list(map(_unmasked, case.strands)), truths, [])


def _unmasked(sites: Sites) -> Sites:
    evidence = sites.evidence.copy()
    evidence[:, MASKED] = 0
    return replace(sites, evidence=evidence)


_Fitted = list[tuple[ValidationCase, GenomeFit]]


def _calibrated(fitted: _Fitted, settings: Settings) -> Settings:
    """Fit the log odds that a gene is real, which is that most of its CDS codes on its strand."""
    tables = []
    labels = []
    for case, fit in fitted:
        decoder = Decoder(STANDARD, fit, settings)
        whole = [(sites, truth, 0) for sites, truth in zip(case.strands, case.truths, strict=True)]
        for sites, truth, offset in whole + case.contigs:
            calls = decoder.decode(sites)
            coding, judged = truth.bases_by_gene(calls, offset)
            is_judged = (2 * judged > calls.lengths) & (calls.lengths >= settings.shortest_gene)
            tables.append(np.column_stack(list(calls.features.values()))[is_judged])
            labels.append((2 * coding > judged)[is_judged])
    regression = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    regression.fit(np.concatenate(tables), np.concatenate(labels))
    weights = regression.coef_[0].round(4).tolist()
    return structs.replace(settings, confidence=dict(zip(calls.features, weights, strict=True)))


def _merit_on_chromosomes(fitted: _Fitted, settings: Settings) -> float:
    mcc, exon, gene = np.mean([case.accuracy(fit, settings) for case, fit in fitted], axis=0)
    return float(1.5 * mcc + exon + 0.5 * gene)


def _merit_on_contigs(fitted: _Fitted, settings: Settings) -> float:
    return sum((case.contig_exons(fit, settings) for case, fit in fitted), Matches()).f1


def _search(
    merit: Callable[[Settings], float],
    names: list[str],
    generations: int,
    settings: Settings,
    random: np.random.Generator,
) -> Settings:
    """An evolution strategy for the named weights: try mirrored pairs of changes, and move towards the better half."""
    first_guesses, reaches = np.array([FIRST_GUESSES[name] for name in names]).T

    def with_weights(weights: Floats) -> Settings:
        changed = dict(zip(names, weights.round(5).tolist(), strict=True))
        return structs.replace(settings, weights=settings.weights | changed)

    def loss(weights: Floats) -> float:
        distances = (weights - first_guesses) / reaches
        return float(_PULL_TO_FIRST_GUESS * (distances**2).sum() - merit(with_weights(weights)))

    weights = np.array([settings.weights[name] for name in names])
    shares = np.log(_PAIRS + 0.5) - np.log(np.arange(1, _PAIRS + 1))
    for scale in np.geomspace(0.7, 0.3, generations):
        changes = scale * reaches * random.standard_normal((_PAIRS, len(weights)))
        trials = np.concatenate((weights + changes, weights - changes))
        better_half = np.argsort([loss(trial) for trial in trials], kind="stable")[:_PAIRS]
        weights = np.average(trials[better_half], axis=0, weights=shares)
    return with_weights(weights)


def tune(cases: list[ValidationCase], random: np.random.Generator) -> Iterator[Settings]:
    """Yield better settings round by round, as the fits, the weights and the calibration depend on each other."""
    at_edges = [name for name in FIRST_GUESSES if "edge" in name]
    others = [name for name in FIRST_GUESSES if name not in at_edges]
    settings = FIRST_SETTINGS
    for _ in range(_ROUNDS):
        fitted = [(case, case.fitted(settings)) for case in cases]
        settings = _calibrated(fitted, settings)
        settings = _search(partial(_merit_on_chromosomes, fitted), others, _GENERATIONS, settings, random)
        settings = _search(partial(_merit_on_contigs, fitted), at_edges, _EDGE_GENERATIONS, settings, random)
        settings = _calibrated(fitted, settings)
        yield settings
