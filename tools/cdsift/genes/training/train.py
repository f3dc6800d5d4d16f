"""Train the gene model, stage by stage."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from cdsift.core.arrays import Floats, Ints
from cdsift.core.dna import Sequences
from cdsift.datasets.fragments import seeded
from cdsift.genes.model import GeneModel, GeneSettings
from cdsift.genes.survey import KINDS, Kind, measure_contigs, survey_evidence
from cdsift.genes.training import counting
from cdsift.genes.training.examples import Assembly, assemblies, excerpt, recoded_at_random
from cdsift.genes.training.genomes import Contig, Genome, sequences_of
from cdsift.genes.training.networks import FrameExamples, fit_classifier, fit_frames
from cdsift.genes.unspliced import evidence
from cdsift.genes.unspliced.draft import first_evidence
from cdsift.genes.unspliced.finder import final_evidence
from cdsift.genes.unspliced.fitting import GenomeFit

_SURVEY_BASES = 12_000_000
"""Of each kind of sequence."""


def _kind_of(contig: Contig) -> Kind:
    if contig.organism == "mitochondrion":
        return Kind("mitochondrion", 5)
    usual = 1 if contig.organism == "eukaryote" else 11
    return Kind(contig.organism, usual if contig.code.number in (1, 11) else contig.code.number)


def _survey_sources(genomes: Sequence[Genome], kind: Kind, random: np.random.Generator) -> list[Contig]:
    """Real sequences of this kind, and those of the usual code recoded to it."""
    sources = []
    for genome in genomes:
        own = _kind_of(genome.contigs[0])
        if own == kind or (own.organism == kind.organism and own.code_number in (1, 11)):
            contig = excerpt(genome, 200_000, random)
            sources.append(contig if own == kind else recoded_at_random(contig, kind.code_number, random))
    return sources


def _survey_examples(genomes: Sequence[Genome], model: GeneModel, seed: int) -> tuple[Floats, Ints]:
    inputs = []
    for kind in KINDS:
        random = seeded(seed, "survey", kind)
        rounds = 6 if kind.code_number in (1, 11) else 2
        sources = sequences_of([one for _ in range(rounds) for one in _survey_sources(genomes, kind, random)])
        weights = np.sqrt(np.minimum(sources.lengths, 200_000))
        # Short contigs are cheap, and the hardest, so most examples are short.
        lengths = (200 * 1000 ** random.random(rounds * _SURVEY_BASES // 12_000) ** 2).astype(np.int64)
        chosen = sources[random.choice(len(sources), len(lengths), p=weights / weights.sum())]
        lengths = np.minimum(lengths, chosen.lengths)
        starts = chosen.starts + random.integers(chosen.lengths - lengths + 1)
        inputs.append(survey_evidence(*measure_contigs(Sequences(sources.letters, starts, starts + lengths), model)))
    return np.vstack(inputs), np.repeat(np.arange(len(KINDS)), [len(own) for own in inputs])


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
    network = fit_classifier(*_survey_examples(genomes, model, seed), hidden=(48, 32), epochs=60, seed=seed)
    return replace(model, networks=model.networks | {"survey": network})


def with_draft(model: GeneModel, made: Sequence[Assembly], seed: int) -> GeneModel:
    examples = FrameExamples.joined([part for one in made for part in _draft_examples(one, model)])
    network, word_weights = fit_frames(examples, hidden=(48, 24), epochs=3, seed=seed)
    return replace(
        model, networks=model.networks | {"draft": network}, tables=model.tables | {"start_words": word_weights}
    )


def with_final(model: GeneModel, made: Sequence[Assembly], seed: int) -> GeneModel:
    examples = FrameExamples.joined([part for one in made for part in _final_examples(one, model)])
    network, _ = fit_frames(examples, hidden=(96, 48), epochs=6, seed=seed)
    return replace(model, networks=model.networks | {"final": network})


def train_gene_model(genomes: Sequence[Genome], seed: int = 1) -> GeneModel:
    """Return the model that these genomes teach. They must hold prokaryotes, eukaryotes and mitochondria."""
    model = with_survey(count_model(genomes), genomes, seed)
    unspliced = [genome for genome in genomes if genome.organism != "eukaryote"]
    made = list(assemblies(unspliced, seeded(seed, "assemblies")))
    return with_final(with_draft(model, made, seed), made, seed)
