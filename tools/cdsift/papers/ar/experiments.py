"""The experiment after Akhtar et al. (2007): autoregressive features, the period-3 hybrid, and both."""

from dataclasses import dataclass

from cdsift.core import limits
from cdsift.core.errors import TooFewExamplesError
from cdsift.datasets.sampling import DEFAULT_COUNT, draw_fragments
from cdsift.models.workspace import FeatureSet
from cdsift.papers.ar.autoregressive import Autoregression, Mapping
from cdsift.papers.ar.mixtures import MixtureSettings
from cdsift.papers.columns import signal_features
from cdsift.papers.experiment import Experiment, Genome, Outcome, run_in_parallel
from cdsift.papers.feature_tables import Profiler
from cdsift.papers.feature_training import train_feature_model
from cdsift.papers.known_bases import FEWEST_KNOWN_BASES
from cdsift.papers.labelled import as_examples


@dataclass(frozen=True, kw_only=True)
class ArMixtures(Experiment):
    name = "ar-mixtures"
    title: str = "Autoregressive and period-3 features with Gaussian mixtures"
    lengths: tuple[int, ...] = (60, 100, 180, 351)
    """A model's window, when it scans, is the length of its training fragments."""
    orders: tuple[int, ...] = (3, 6, 12)
    mapping: Mapping = Autoregression.mapping
    count: int = DEFAULT_COUNT

    def __post_init__(self) -> None:
        super().__post_init__()
        limits.require_within("count", self.count, 1, limits.MAX_RECORD_BASES)
        self.feature_choices()
        shortest = max(max(self.orders) + 1, FEWEST_KNOWN_BASES)
        for length in self.lengths:
            limits.require_within("each length", length, shortest, limits.MAX_WINDOW)

    def feature_choices(self) -> list[list[FeatureSet]]:
        """Return the hybrid alone, and for each order its coefficients without and with the hybrid."""
        orders = [Autoregression(self.mapping, order) for order in self.orders]
        with_ar = [signal_features(names, one) for one in orders for names in (["ar"], ["ar", "hybrid"])]
        return [signal_features(["hybrid"], orders[0]), *with_ar]

    def run(self, threads: int) -> Outcome:
        return Outcome.of(run_in_parallel(self._run_species, self.genomes(), threads, "Species"))

    def _run_species(self, genome: Genome) -> Outcome:
        outcome = Outcome()
        parents = genome.parents()
        for length in self.lengths:
            try:
                sequences, examples = as_examples(
                    draw_fragments(parents, [length], self.count, self.seed).records
                )
                for sets in self.feature_choices():
                    table = Profiler(sets).table(sequences, examples.labels).as_written()
                    trained = train_feature_model(table, MixtureSettings(seed=self.seed), self.plan)
                    features = "+".join(one.name for one in sets)
                    outcome.add_trained(trained, genome, f"{length}bp/{features}")
            except TooFewExamplesError:
                outcome.notes.append(self.too_few_note(genome.species, length))
        return outcome
