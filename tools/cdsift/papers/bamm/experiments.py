"""The experiments of Shepard et al. (2012), on whole exons and introns."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from cdsift.core import limits
from cdsift.core.arrays import Bytes
from cdsift.datasets.folds import fold_by_name
from cdsift.datasets.fragment_files import write_whole_segments
from cdsift.datasets.labelled_source import LabelledFiles
from cdsift.datasets.whole_segments import Frame, WholeRules
from cdsift.evaluation.results import Result, read_results
from cdsift.formats.labelled import CODING, INTRON, UTR3, UTR5, Label, write_record
from cdsift.formats.settings_file import NameOrPath
from cdsift.papers.bamm.files import write_markov, write_scheme
from cdsift.papers.bamm.scheme_choices import (
    DEFAULT_ORDER,
    PAPER_SCHEMES,
    SchemeChoice,
    choose_scheme,
    load_scheme,
)
from cdsift.papers.bamm.scheme_search import SearchSettings
from cdsift.papers.bamm.trials import AMI, Segments, Trial
from cdsift.papers.experiment import Bench, Experiment, Outcome, Specimen
from cdsift.papers.profile_tables import write_profiles
from cdsift.papers.svm import SvmSettings
from cdsift.papers.training import TrainingJob, write_feature_model

STACK_ORDER = 5
EXONS_AND_INTRONS = (CODING, INTRON)


def _named(*names: str) -> tuple[NameOrPath, ...]:
    return tuple(map(NameOrPath, names))


@dataclass(frozen=True, kw_only=True)
class _Bamm(Experiment):
    schemes: tuple[NameOrPath, ...] = _named(*PAPER_SCHEMES)
    order: int = STACK_ORDER
    bases: int = 6_000_000
    """Of each class, to train on."""

    def __post_init__(self) -> None:
        super().__post_init__()
        limits.require_within("bases", self.bases, 1, limits.MAX_RECORD_BASES)
        self.choices()

    def choices(self, order: int | None = None) -> list[SchemeChoice]:
        return [choose_scheme(text, self.order if order is None else order) for text in self.schemes]

    def run(self, bench: Bench) -> Outcome:
        return Outcome.of(bench.map(self._run_species, self.specimens(bench), "Species"))

    @abstractmethod
    def _run_species(self, specimen: Specimen) -> Outcome: ...


@dataclass(frozen=True, kw_only=True)
class BammStack(_Bamm):
    """The main experiment, which the Galaxy workflow and the Nextflow pipeline also run."""

    name = "bamm-stack"
    title: str = "Exons against introns: Markov chains and their stack"
    match_lengths: bool = False

    def _run_species(self, specimen: Specimen) -> Outcome:
        segments, ami, chains, stack = (
            specimen.folder / name for name in ("segments.fa", "ami.tsv", "bamm", "stack")
        )
        rules = WholeRules(bases=self.bases, match_lengths=self.match_lengths)
        write_whole_segments(specimen.parents(EXONS_AND_INTRONS), segments, rules, self.seed)
        jobs = [
            TrainingJob(stem.with_suffix(".json"), stem.with_suffix(".tsv"), self.plan)
            for stem in (chains, stack)
        ]
        write_markov(segments, self.choices(), jobs[0])
        write_profiles(segments, ami, [AMI])
        write_feature_model([chains.with_suffix(".tsv"), ami], SvmSettings(kernel="poly"), jobs[1])
        outcome = Outcome(
            results=[one for stem in (chains, stack) for one in read_results(stem.with_suffix(".tsv"))]
        )
        for stem in (chains, stack):
            outcome.keep(specimen, stem.with_suffix(".json"))
        return outcome


@dataclass
class _Side:
    """The training or the test genes' segments."""

    genome: LabelledFiles
    extra: LabelledFiles
    seed: int
    is_test: bool

    def __iter__(self) -> Iterator[tuple[Label, Bytes]]:
        for label, letters in self.genome:
            if (fold_by_name(label, 3, self.seed) == 0) == self.is_test:
                yield label, letters
        if not self.is_test:
            yield from self.extra


@dataclass(frozen=True, kw_only=True)
class _HeldOut(_Bamm):
    """A third of the genes are set aside, and nothing is trained or chosen on them."""

    extra_coding: tuple[Path, ...] = ()
    """FASTA files of further coding exons, from other genes, for training only."""

    def inputs(self) -> list[Path]:
        return [*super().inputs(), *self.extra_coding]

    def _segments(
        self, specimen: Specimen, is_test: bool, classes: tuple[str, str] = EXONS_AND_INTRONS, **rules: Any
    ) -> Segments:
        extra = LabelledFiles([(path, CODING) for path in self.extra_coding], specimen.species)
        side = _Side(specimen.parents((CODING, INTRON, UTR5, UTR3)), extra, self.seed, is_test)
        return Segments.draw(
            side, classes, WholeRules(bases=None if is_test else self.bases, **rules), self.seed
        )

    def _trial(self, specimen: Specimen, classes: tuple[str, str] = EXONS_AND_INTRONS, **rules: Any) -> Trial:
        training, test = (self._segments(specimen, is_test, classes, **rules) for is_test in (False, True))
        return Trial(specimen.species, training, test, self.plan)


@dataclass(frozen=True, kw_only=True)
class BammSchemes(_HeldOut):
    """Table 1."""

    name = "bamm-schemes"
    title: str = "Exons against introns, scheme by scheme"
    schemes: tuple[NameOrPath, ...] = _named(*PAPER_SCHEMES, "mm5")
    order: int = DEFAULT_ORDER
    search: tuple[int, ...] = ()
    """Levels at which to find a scheme on the training genes, in place of the shipped human one."""

    def _run_species(self, specimen: Specimen) -> Outcome:
        outcome, whole = Outcome(), self._trial(specimen)
        by_text: dict[str, SchemeChoice] = dict(zip(self.schemes, self.choices(), strict=True))
        for level in self.search:
            segments, found = specimen.folder / "training.fa", specimen.folder / f"ba{level}.yaml"
            with segments.open("wb") as stream:
                for label, letters in whole.training.drawn:
                    write_record(stream, label, letters)
            write_scheme(segments, found, SearchSettings(level, self.order, seed=self.seed), name=found.stem)
            by_text[found.stem] = SchemeChoice(load_scheme(found), self.order)
            outcome.keep(specimen, found)

        stacked = [
            replace(choice, order=STACK_ORDER) for choice in by_text.values() if choice.scheme.bits == 1
        ]
        for trial in (whole, self._trial(specimen, match_lengths=True)):
            outcome.results += [
                trial.length_only(),
                trial.stack([], True, "ami + svm"),
                trial.stack(stacked, True, "stack"),
            ]
            for choice in by_text.values():
                plain = trial.plain(choice)
                outcome.results += [plain, trial.stack([choice], False, f"{plain.key.model} + svm")]
        return outcome


@dataclass(frozen=True, kw_only=True)
class BammOrders(_HeldOut):
    """Table 2."""

    name = "bamm-orders"
    title: str = "Exons against introns: the stack at each order"
    orders: tuple[int, ...] = (2, 3, 4, 5, 6, 7, 8, 9, 10)

    def _run_species(self, specimen: Specimen) -> Outcome:
        trials = self._trial(specimen), self._trial(specimen, match_lengths=True)
        stacks = [
            trial.stack(self.choices(order), True, f"stack, order {order:2}")
            for trial in trials
            for order in self.orders
        ]
        return Outcome(results=[*stacks, *(trial.length_only() for trial in trials)])


@dataclass(frozen=True, kw_only=True)
class BammBestK(_HeldOut):
    name = "bamm-best-k"
    title: str = "Exons against introns: the best K models"

    def _run_species(self, specimen: Specimen) -> Outcome:
        trial, choices = self._trial(specimen), self.choices()
        return Outcome(
            results=[trial.stack(choices, True, None, best) for best in range(1, len(choices) + 2)]
        )


@dataclass(frozen=True, kw_only=True)
class BammFrames(_HeldOut):
    name = "bamm-frames"
    title: str = "Exons against introns, with the reading frame fixed"
    schemes: tuple[NameOrPath, ...] = _named("stop:12", "ba3", "ap3")
    order: int = DEFAULT_ORDER

    def _run_species(self, specimen: Specimen) -> Outcome:
        frames: tuple[Frame, ...] = ("0", "1", "2", "random")
        trials = {frame: self._trial(specimen, frame=frame) for frame in frames}
        return Outcome(
            results=[
                trial.plain(one, f", frame {frame}")
                for frame, trial in trials.items()
                for one in self.choices()
            ]
        )


@dataclass(frozen=True, kw_only=True)
class BammUtrs(_HeldOut):
    name = "bamm-utrs"
    title: str = "Untranslated exons against introns"

    def _run_species(self, specimen: Specimen) -> Outcome:
        coding, choices = self._trial(specimen), self.choices()
        results: list[Result] = []
        for utr in (UTR5, UTR3):
            own, matched = (
                self._trial(specimen, (utr, INTRON), match_lengths=match) for match in (False, True)
            )
            found = [
                coding.tested_on(own.test).stack(choices, True, "stack trained on coding exons"),
                *(trial.stack(choices, True, "stack") for trial in (own, matched)),
                own.length_only(),
            ]
            results += [replace(one, key=one.key._replace(model=f"{utr}: {one.key.model}")) for one in found]
        return Outcome(results=results)
