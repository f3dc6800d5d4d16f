"""Train the gene model, stage by stage."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from cdsift.core.arrays import Floats
from cdsift.core.dna import Sequences
from cdsift.datasets.fragments import seeded
from cdsift.genes.model import GeneModel, GeneSettings
from cdsift.genes.survey import CODE_CLASSES, KINDS, Kind
from cdsift.genes.survey_evidence import measure_contigs, survey_evidence
from cdsift.genes.training import counting
from cdsift.genes.training.examples import Assembly, assemblies, excerpt, recoded_at_random
from cdsift.genes.training.genomes import Contig, Genome, sequences_of
from cdsift.genes.training.networks import FrameExamples, fit_classifier, fit_frames
from cdsift.genes.unspliced import evidence
from cdsift.genes.unspliced.draft import first_evidence
from cdsift.genes.unspliced.finder import final_evidence
from cdsift.genes.unspliced.fitting import GenomeFit

_SURVEY_EXAMPLES = 2500
"""From each round of excerpts."""
_DECAYING_SHARE = 0.25
"""Some genomes are half pseudogenes, which must not be taken for a eukaryote's sparseness or for an odd code."""
_DILUTIONS = 10
_LEAST_RECODED_SHARE = 0.35
"""Genomes with codes of their own are dense in genes."""


def _kind_of(contig: Contig) -> Kind:
    if contig.organism == "mitochondrion":
        return Kind("mitochondrion", 5)
    usual = 1 if contig.organism == "eukaryote" else 11
    return Kind(contig.organism, usual if contig.code.number in (1, 11) else contig.code.number)


def _survey_sources(genomes: Sequence[Genome], kind: Kind, random: np.random.Generator) -> Iterator[Contig]:
    """Real sequences of this kind, and those of the usual code recoded to it."""
    for genome in genomes:
        own = _kind_of(genome.contigs[0])
        if own == kind:
            contig = excerpt(genome, 200_000, random)
            is_decaying = kind.organism != "mitochondrion" and random.random() < _DECAYING_SHARE
            yield contig.decayed(random.uniform(0.1, 0.55), random) if is_decaying else contig
        elif own.organism == kind.organism and own.code_number in (1, 11):
            contig = excerpt(genome, 200_000, random)
            coding = sum(end - start for gene in contig.genes for start, end in gene.segments)
            if coding > _LEAST_RECODED_SHARE * len(contig.letters):
                is_glycine = kind.code_number == 4 and random.random() < 0.2
                yield recoded_at_random(contig, 25 if is_glycine else kind.code_number, random)


def _survey_examples(
    genomes: Sequence[Genome], kind: Kind, model: GeneModel, random: np.random.Generator
) -> dict[str, Floats]:
    contigs = list(_survey_sources(genomes, kind, random))
    sources = sequences_of(contigs)
    weights = np.sqrt(sources.lengths)
    lengths = (250 * 600 ** random.random(_SURVEY_EXAMPLES)).astype(np.int64)
    chosen = sources[random.choice(len(sources), len(lengths), p=weights / weights.sum())]
    lengths = np.minimum(lengths, chosen.lengths)
    starts = chosen.starts + random.integers(chosen.lengths - lengths + 1)
    windows = Sequences(sources.letters, starts, starts + lengths)
    if kind.organism == "mitochondrion":
        diluted = sequences_of([contig.diluted(random) for contig in contigs * _DILUTIONS])
        windows = Sequences.of([letters.tobytes() for letters in (*windows, *diluted)])
        # A new mitochondrion has fewer of the known words than those that gave them.
        words = model.mitochondrial_words
        model = replace(
            model, mitochondrial_words=words[random.random(len(words)) < random.uniform(0.3, 0.9)]
        )
    return survey_evidence(measure_contigs(windows, model))


def _draft_examples(assembly: Assembly, model: GeneModel) -> Iterator[FrameExamples]:
    given = assembly.as_input(model)
    for cuts in given.cuts().batches():
        candidates, scores = given.first_look(cuts, model)
        if len(scores):
            inputs = np.hstack(first_evidence(candidates, scores, model))
            yield assembly.labelled(given, candidates, inputs, evidence.start_words(candidates, model))


def _final_examples(assembly: Assembly, model: GeneModel) -> Iterator[FrameExamples]:
    given = assembly.as_input(model)
    drafts = given.drafts(model, threads=1)
    fit = GenomeFit.learn(drafts if assembly.adapt else [], given.bins, model, threads=1)
    for draft in drafts:
        yield assembly.labelled(given, draft.candidates, final_evidence(draft, fit, model))


def count_model(genomes: Sequence[Genome], settings: GeneSettings = GeneSettings()) -> GeneModel:  # noqa: B008
    """Return a model with the tables that are counted, and no networks yet."""
    organelles = [genome for genome in genomes if genome.is_mitochondrial]
    return GeneModel(
        settings,
        counting.count_tables(genomes, settings),
        {},
        counting.ribosomal_words(genomes),
        counting.mitochondrial_words(organelles),
    )


def with_survey(model: GeneModel, genomes: Sequence[Genome], seed: int) -> GeneModel:
    inputs: dict[str, list[Floats]] = {"organism": [], "code": []}
    classes: dict[str, list[int]] = {"organism": [], "code": []}
    for kind, code_class in zip(KINDS, CODE_CLASSES.tolist(), strict=True):
        for number in range(8 if code_class == 0 or kind.organism == "mitochondrion" else 3):
            examples = _survey_examples(genomes, kind, model, seeded(seed, "survey", kind, number))
            answers = {"code": code_class}
            if kind.organism != "mitochondrion":
                answers["organism"] = int(kind.organism == "eukaryote")
            for name, answer in answers.items():
                inputs[name].append(examples[name])
                classes[name] += [answer] * len(examples[name])
    networks = {
        name: fit_classifier(
            np.vstack(inputs[name]), np.array(classes[name]), hidden=(32, 16), epochs=40, seed=seed
        )
        for name in inputs
    }
    return replace(model, networks=model.networks | networks)


def with_draft(model: GeneModel, made: Sequence[Assembly], seed: int) -> GeneModel:
    examples = FrameExamples.joined([part for one in made for part in _draft_examples(one, model)])
    network, word_weights = fit_frames(examples, hidden=(48, 24), epochs=3, seed=seed)
    return replace(
        model,
        networks=model.networks | {"draft": network},
        tables=model.tables | {"start_words": word_weights},
    )


def with_final(model: GeneModel, made: Sequence[Assembly], seed: int) -> GeneModel:
    examples = FrameExamples.joined([part for one in made for part in _final_examples(one, model)])
    network, _ = fit_frames(examples, hidden=(96, 48), epochs=8, seed=seed)
    return replace(model, networks=model.networks | {"final": network})


def train_gene_model(
    genomes: Sequence[Genome], ill_annotated: Sequence[Genome] = (), seed: int = 1
) -> GeneModel:
    """Return the model that these genomes teach. They must hold prokaryotes, eukaryotes and mitochondria.

    The `ill_annotated` teach only the survey, which needs to know little of their genes.
    """
    model = with_survey(count_model(genomes), [*genomes, *ill_annotated], seed)
    unspliced = [genome for genome in genomes if genome.organism != "eukaryote"]
    made = list(assemblies(unspliced, seeded(seed, "assemblies")))
    return with_final(with_draft(model, made, seed), made, seed)
