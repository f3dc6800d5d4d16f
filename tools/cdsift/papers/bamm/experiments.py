"""The experiments of Shepard et al. (2012), on whole exons and introns."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from pathlib import Path

from cdsift.core import limits
from cdsift.core.dna import Sequences
from cdsift.datasets.folds import Examples, fold_by_name
from cdsift.datasets.labelled_records import LabelledRecord
from cdsift.datasets.labelled_source import LabelledFiles
from cdsift.datasets.sampling import draw_whole_segments
from cdsift.datasets.whole_segments import Frame, WholeRules
from cdsift.formats.labelled import CODING, INTRON, UTR3, UTR5
from cdsift.formats.settings_file import NameOrPath
from cdsift.models.workspace import Workspace
from cdsift.papers.bamm.held_out import HeldOutTest
from cdsift.papers.bamm.scheme_choices import DEFAULT_ORDER, PAPER_SCHEMES, SchemeChoice, choose_scheme
from cdsift.papers.bamm.scheme_search import SearchSettings, search_scheme
from cdsift.papers.bamm.stack import STACK_ORDER, StackTrainer
from cdsift.papers.experiment import Experiment, Genome, Outcome, run_in_parallel
from cdsift.papers.labelled import as_examples

EXONS_AND_INTRONS = (CODING, INTRON)
_PARTS = 3
"""The genes are dealt into this many parts, of which one is the test set."""


def _named(*names: str) -> tuple[NameOrPath, ...]:
    return tuple(map(NameOrPath, names))


@dataclass(frozen=True, kw_only=True)
class _BammExperiment(Experiment):
    schemes: tuple[NameOrPath, ...] = _named(*PAPER_SCHEMES)
    order: int = STACK_ORDER
    bases: int = 6_000_000
    """Of each class, to train on."""

    def __post_init__(self) -> None:
        super().__post_init__()
        limits.require_within("bases", self.bases, 1, limits.MAX_RECORD_BASES)
        self.choices()

    def choices(self, order: int | None = None) -> list[SchemeChoice]:
        """Return the schemes, at `order` or else at the experiment's, unless one names its own."""
        return [choose_scheme(text, self.order if order is None else order) for text in self.schemes]

    def run(self, threads: int) -> Outcome:
        return Outcome.of(run_in_parallel(self._run_species, self.genomes(), threads, "Species"))

    @abstractmethod
    def _run_species(self, genome: Genome) -> Outcome: ...

    def _draw(
        self, parents: list[LabelledRecord], classes: tuple[str, str], rules: WholeRules
    ) -> tuple[Sequences, Examples]:
        return as_examples(draw_whole_segments(parents, rules, self.seed, classes).records, classes)


@dataclass(frozen=True, kw_only=True)
class BammStack(_BammExperiment):
    """Trains a stack for use, as the Galaxy workflow and the Nextflow pipeline do."""

    name = "bamm-stack"
    title: str = "Exons against introns: Markov chains and their stack"
    match_lengths: bool = WholeRules.match_lengths
    """False is the paper's rule, under which the stack learns that introns are long."""

    def _run_species(self, genome: Genome) -> Outcome:
        rules = WholeRules(bases=self.bases, match_lengths=self.match_lengths)
        sequences, examples = self._draw(genome.parents(EXONS_AND_INTRONS), EXONS_AND_INTRONS, rules)
        trainer = StackTrainer(sequences, examples, self.plan)
        choices = self.choices()
        outcome = Outcome()
        outcome.add_trained(trainer.cross_validate_chains(choices), genome, "bamm")
        outcome.add_trained(trainer.cross_validate(choices), genome, "stack")
        return outcome


@dataclass(frozen=True)
class _GeneSplit:
    """One species' segments, of the training genes and of the test genes."""

    species: str
    training: list[LabelledRecord]
    test: list[LabelledRecord]


@dataclass(frozen=True, kw_only=True)
class _HeldOutExperiment(_BammExperiment):
    """Repeats the paper: lengths are matched only where a result says so. Nothing is chosen on the test genes."""

    extra_coding: tuple[Path, ...] = ()
    """FASTA files of further coding exons, from other genes, for training only."""

    def inputs(self) -> list[Path]:
        return [*super().inputs(), *self.extra_coding]

    def _split(self, genome: Genome) -> _GeneSplit:
        split = _GeneSplit(genome.species, [], [])
        for label, letters in genome.parents((CODING, INTRON, UTR5, UTR3)):
            side = split.test if fold_by_name(label, _PARTS, self.seed) == 0 else split.training
            side.append((label, letters))
        split.training.extend(LabelledFiles([(path, CODING) for path in self.extra_coding], genome.species))
        return split

    def _test(
        self,
        split: _GeneSplit,
        classes: tuple[str, str] = EXONS_AND_INTRONS,
        match_lengths: bool = False,
        frame: Frame = WholeRules.frame,
    ) -> HeldOutTest:
        rules = WholeRules(match_lengths=match_lengths, frame=frame)
        sequences, examples = self._draw(split.training, classes, replace(rules, bases=self.bases))
        trainer = StackTrainer(sequences, examples, self.plan)
        test_sequences, test_examples = self._draw(split.test, classes, rules)
        return HeldOutTest(split.species, trainer, Workspace(test_sequences), test_examples)


@dataclass(frozen=True, kw_only=True)
class BammSchemes(_HeldOutExperiment):
    """The paper's Table 1: each scheme alone and after the SVM, and the stack."""

    name = "bamm-schemes"
    title: str = "Exons against introns, scheme by scheme"
    schemes: tuple[NameOrPath, ...] = _named(*PAPER_SCHEMES, "mm5")
    order: int = DEFAULT_ORDER
    search: tuple[int, ...] = ()
    """Levels at which to find a scheme on the training genes, in place of the shipped human one."""

    def _run_species(self, genome: Genome) -> Outcome:
        outcome = Outcome()
        split = self._split(genome)
        whole = self._test(split)
        choices: dict[str, SchemeChoice] = dict(zip(self.schemes, self.choices(), strict=True))
        for level in self.search:
            name = f"ba{level}"
            settings = SearchSettings(level, self.order, seed=self.seed, name=name)
            found = search_scheme(whole.trainer.sequences, whole.trainer.examples, settings)
            choices[name] = SchemeChoice(found.scheme, self.order)
            outcome.files[f"{genome.model_folder}/{name}.yaml"] = found.to_yaml()

        stacked = [replace(one, order=STACK_ORDER) for one in choices.values() if one.scheme.bits == 1]
        for test in (whole, self._test(split, match_lengths=True)):
            outcome.results += [test.length_only(), test.stack("ami + svm", []), test.stack("stack", stacked)]
            for choice in choices.values():
                plain = test.chain(choice)
                outcome.results += [plain, test.stack(f"{plain.key.model} + svm", [choice], with_ami=False)]
        return outcome


@dataclass(frozen=True, kw_only=True)
class BammOrders(_HeldOutExperiment):
    """The paper's Table 2."""

    name = "bamm-orders"
    title: str = "Exons against introns: the stack at each order"
    orders: tuple[int, ...] = (2, 3, 4, 5, 6, 7, 8, 9, 10)

    def _run_species(self, genome: Genome) -> Outcome:
        outcome = Outcome()
        split = self._split(genome)
        for match_lengths in (False, True):
            test = self._test(split, match_lengths=match_lengths)
            outcome.results.append(test.length_only())
            for order in self.orders:
                outcome.results.append(test.stack(f"stack, order {order:2}", self.choices(order)))
        return outcome


@dataclass(frozen=True, kw_only=True)
class BammBestK(_HeldOutExperiment):
    """The stack of the best K among the chains and AMI, for every K."""

    name = "bamm-best-k"
    title: str = "Exons against introns: the best K models"

    def _run_species(self, genome: Genome) -> Outcome:
        test = self._test(self._split(genome))
        choices = self.choices()
        inputs = len(choices) + 1
        return Outcome(results=[test.best_stack(choices, count) for count in range(1, inputs + 1)])


@dataclass(frozen=True, kw_only=True)
class BammFrames(_HeldOutExperiment):
    """Single chains, with every exon starting in one phase."""

    name = "bamm-frames"
    title: str = "Exons against introns, with the reading frame fixed"
    schemes: tuple[NameOrPath, ...] = _named("stop:12", "ba3", "ap3")
    order: int = DEFAULT_ORDER

    def _run_species(self, genome: Genome) -> Outcome:
        outcome = Outcome()
        split = self._split(genome)
        frames: tuple[Frame, ...] = ("0", "1", "2", "random")
        for frame in frames:
            test = self._test(split, frame=frame)
            outcome.results += [test.chain(choice, f", frame {frame}") for choice in self.choices()]
        return outcome


@dataclass(frozen=True, kw_only=True)
class BammUtrs(_HeldOutExperiment):
    """5' and 3' UTR exons against introns, by stacks trained on them and by one trained on coding exons."""

    name = "bamm-utrs"
    title: str = "Untranslated exons against introns"

    def _run_species(self, genome: Genome) -> Outcome:
        outcome = Outcome()
        split = self._split(genome)
        on_coding = self._test(split).trainer
        choices = self.choices()
        for utr in (UTR5, UTR3):
            whole = self._test(split, (utr, INTRON))
            matched = self._test(split, (utr, INTRON), match_lengths=True)
            results = [
                replace(whole, trainer=on_coding).stack("stack trained on coding exons", choices),
                whole.stack("stack", choices),
                matched.stack("stack", choices),
                whole.length_only(),
            ]
            for result in results:
                key = result.key._replace(model=f"{utr}: {result.key.model}")
                outcome.results.append(replace(result, key=key))
        return outcome
