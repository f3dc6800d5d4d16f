"""The experiment after Akhtar et al. (2007): autoregressive features, the period-3 hybrid, and both."""

from dataclasses import dataclass

from cdsift.core import limits
from cdsift.core.errors import TooFewExamplesError
from cdsift.datasets.fragment_files import DEFAULT_COUNT, write_fragments
from cdsift.evaluation.results import read_results
from cdsift.models.workspace import FeatureSet
from cdsift.papers.ar.autoregressive import Autoregression, Mapping
from cdsift.papers.ar.mixtures import MixtureSettings
from cdsift.papers.columns import signal_features
from cdsift.papers.experiment import Bench, Experiment, Outcome, Specimen
from cdsift.papers.profile_tables import write_profiles
from cdsift.papers.training import TrainingJob, write_feature_model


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
        for length in self.lengths:
            limits.require_within("each length", length, max(*self.orders, 5) + 1, limits.MAX_WINDOW)

    def feature_choices(self) -> list[list[FeatureSet]]:
        orders = [Autoregression(self.mapping, order) for order in self.orders]
        with_ar = [signal_features(names, one) for one in orders for names in (["ar"], ["ar", "hybrid"])]
        return [signal_features(["hybrid"], orders[0]), *with_ar]

    def run(self, bench: Bench) -> Outcome:
        return Outcome.of(bench.map(self._run_species, self.specimens(bench), "Species"))

    def _run_species(self, specimen: Specimen) -> Outcome:
        outcome = Outcome()
        fragments, table, scores = (
            specimen.folder / name for name in ("fragments.fa", "profiles.tsv", "cv.tsv")
        )
        for length in self.lengths:
            try:
                write_fragments(specimen.parents(), fragments, [length], self.count, self.seed)
                for sets in self.feature_choices():
                    model = specimen.folder / f"{length}bp" / f"{'+'.join(one.name for one in sets)}.json"
                    write_profiles(fragments, table, sets)
                    write_feature_model(
                        [table], MixtureSettings(seed=self.seed), TrainingJob(model, scores, self.plan)
                    )
                    outcome.results += read_results(scores)
                    outcome.keep(specimen, model)
            except TooFewExamplesError:
                outcome.notes.append(self.too_few(specimen.species, length))
        specimen.discard_parents()
        return outcome
