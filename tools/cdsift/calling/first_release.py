"""Frame-aware models as release 0.1.0 trained them, which still give the scores that they gave then.

They have one network for records of every length, a tie-breaker for frames, and corrections to the network's
score. Their files have format version 1 or 2.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct

from cdsift.calling import first_release_kernels
from cdsift.calling import input_columns as columns
from cdsift.calling.codon_statistics import CodonStatistics
from cdsift.calling.constants import NO_PEPTIDES, Count, Nats, Share, Units, Weight, require_each_amino_acid
from cdsift.calling.frames import (
    ABSOLUTE_FRAME,
    FRAMES,
    PAIRS,
    RELATIVE_FRAME,
    REVERSE_CODON,
    by_absolute_frames,
)
from cdsift.calling.network import Network
from cdsift.calling.network_inputs import network_inputs
from cdsift.calling.statistics_kernels import LAGS
from cdsift.calling.tables import (
    AMINO_ACIDS,
    Tables,
    amino_acid_of_codon,
    class_numbers,
    for_both_strands,
    whole_numbers,
)
from cdsift.core.arrays import Floats, Ints, Mask
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import GeneticCode
from cdsift.formats.model_file import Document

OWN_CONSTANTS = "first_release"
"""The key by which a file of the present format shows that it holds such a model."""

_MOTIF_CLASSES = 4
_MOTIF_CODONS = 7
_TABLE_SHAPES = {
    "neighbours": (PAIRS,),  # what two codons say beyond each alone
    "acid_links": (3, AMINO_ACIDS, AMINO_ACIDS),  # the same for amino acids that are 2, 3 and 4 apart
    "motifs": (_MOTIF_CLASSES**_MOTIF_CODONS,),  # the class of an amino acid, given those before it
}
_LOG_RECORD_RATIO = columns.QUICK_INPUTS + 3 * FRAMES  # after the links, the motifs and the same amino acids
_IS_STRETCH = _LOG_RECORD_RATIO + 1
_INPUTS = _LOG_RECORD_RATIO + 2
_COLUMNS_OF_FIRST_RELEASE = [
    *range(columns.FIRST_LAG),
    *range(columns.QUICK_INPUTS, _LOG_RECORD_RATIO),
    *range(columns.FIRST_LAG, columns.FIRST_LAG + LAGS),
    columns.LOG_CODONS,
    _LOG_RECORD_RATIO,
    _IS_STRETCH,
    columns.GC_SHARE,
    columns.RECURRENCE,
    columns.OPEN_FRAME,
]
"""Where each of its inputs lies now."""

_CONSTANTS_OF_VERSION_1 = {
    "units": {"table_steps_per_nat": 64, "input_steps": 128, "weight_steps": 512},
    "inputs": {
        "genetic_code": 1,
        "amino_acid_classes": ["ASTH", "ILVMFYWC*", "KRQDEN", "GP"],
        "gc_percent_edges": [29.0, 36.0, 43.0, 50.0, 57.0, 64.0, 71.0],
        "fewest_triplets": 12,
        "most_codons": 600,
        "typical_codons": 32,
        "typical_gc_share": 0.5,
        "gc_weight": 5.0,
        "same_base_weight": 0.5,
        "same_amino_acid_weight": 4.0,
        "same_amino_acid_chance": 0.07,
        "most_same_amino_acid_excess": 0.2,
    },
    "stretch_search": {
        "longest_whole_record": 320,
        "shortest": 45,
        "longest": 300_000,
        "gc_block": 1500,
        "pair_odds_weight": 0.5,
        "codon_bonus_nats": 0.08,
        "unknown_codon_cost_nats": 0.125,
        "stop_cost_nats": 20.0,
        "gc_poor_genetic_code": 4,
        "gc_rich_genetic_code": 1,
        "gc_poor_bins": 3,
    },
    "tie_break": {"within_nats": 1.0, "above_nats": -4.0, "longest_record": 144},
    "ranking": {
        "typical_from_nats": 5.0,
        "typical_to_nats": 45.0,
        "typical_weight": 0.15,
        "sure_nats": 1.0,
        "share_lost_to_a_stop": 0.6,
        "gc_rich_share": 0.5,
    },
    "repeats": {
        "least_recurrence": 0.9,
        "fewest_copies": 3,
        "longest_unit": 120,
        "most_changes": 0.17,
        "highest_nats": -10.0,
    },
    "cds_search": {
        "pair_odds_weight": 0.35,
        "codon_bonus_nats": 0.05,
        "other_start_cost_nats": 1.5,
        "open_end_cost_nats": 1.25,
        "no_start_cost_nats": 8.0,
        "doubtful_stop_nats": 1.5,
    },
    "lookalike_share": 0.03,
}
"""What a file of version 1 is read with, as it names none. Unlike the defaults for training, these never change."""


class TieBreak(Struct, frozen=True, forbid_unknown_fields=True):
    """When the second network is asked to choose between frames."""

    within_nats: Nats
    above_nats: Nats
    longest_record: Count


class Ranking(Struct, frozen=True, forbid_unknown_fields=True):
    """Among its surest calls the network has had few errors to learn from, and ranks poorly.

    Typical codons move a score up. A stop codon in the likeliest frame, as in the remnant of a gene, moves it down.
    """

    typical_from_nats: Nats
    typical_to_nats: Nats
    typical_weight: Share
    sure_nats: Nats
    share_lost_to_a_stop: Share
    """Of the score above `sure_nats`."""
    gc_rich_share: Share
    """From this GC content on, the stops are those of the stretch search's GC-rich code."""


class RepeatCap(Struct, frozen=True, forbid_unknown_fields=True):
    """No frame of a tandem repeat, with up to this share of changed bases, scores more than `highest_nats`."""

    most_changes: Share
    highest_nats: Nats


class OwnConstants(Struct, frozen=True, forbid_unknown_fields=True):
    amino_acid_classes: tuple[str, str, str, str]
    """Of the motifs."""
    same_amino_acid_weight: Weight
    same_amino_acid_chance: Share
    most_same_amino_acid_excess: Share
    tie_break: TieBreak
    ranking: Ranking
    repeat_cap: RepeatCap
    lookalike_share: Annotated[float, Meta(ge=0, lt=1)]
    """The share of non-coding DNA that looks just like a gene. It keeps probability below 1 / (1 + share)."""

    def __post_init__(self) -> None:
        require_each_amino_acid(self.amino_acid_classes)


def version_1_as_2(document: Document) -> Document:
    """Return a model file of format version 1 in the layout of version 2."""
    return {**document, "constants": _CONSTANTS_OF_VERSION_1, "tie_breaker": document["referee"]}


def _with_present_inputs(network: Document) -> Document:
    """The first layer gets today's order of inputs, and weights of zero for those that it never had."""
    first_layer, *later_layers = network["weights"]
    weights = whole_numbers(first_layer, 32, len(_COLUMNS_OF_FIRST_RELEASE), -1)
    moved = np.zeros((_INPUTS, weights.shape[1]), np.int64)
    moved[_COLUMNS_OF_FIRST_RELEASE] = weights
    return {**network, "weights": [moved, *later_layers]}


def version_2_as_3(document: Document) -> Document:
    """Return a model file of format version 2 in the present layout."""
    constants = dict(document["constants"])
    inputs = dict(constants["inputs"])
    repeats = dict(constants["repeats"])
    own = {name: constants.pop(name) for name in ("tie_break", "ranking", "lookalike_share")}
    own |= {name: inputs.pop(name) for name in OwnConstants.__struct_fields__ if name in inputs}
    own["repeat_cap"] = {name: repeats.pop(name) for name in RepeatCap.__struct_fields__}
    constants |= {
        "inputs": inputs,
        "repeats": repeats,
        "peptides": msgspec.to_builtins(NO_PEPTIDES),
        "tails": None,
    }
    return {
        **document,
        "constants": constants,
        OWN_CONSTANTS: own,
        "tables": {"by_gc": document["tables"]["by_gc"], "peptides": [[0]] * len(NO_PEPTIDES)},
        "protein_tables": {name: document["tables"][name] for name in _TABLE_SHAPES},
        "network": _with_present_inputs(document["network"]),
        "tie_breaker": _with_present_inputs(document["tie_breaker"]),
    }


def _inputs(
    statistics: CodonStatistics, rows: Ints, frames: Ints, sums: Floats, record_lengths: Ints
) -> Floats:
    constants = statistics.tables.constants
    ratios = record_lengths[rows] / np.maximum(statistics.sequences.lengths[rows], 1)
    is_stretch = record_lengths[rows] > constants.stretch_search.longest_whole_record
    own = np.trunc(constants.units.input_steps * np.column_stack((np.log(np.maximum(ratios, 1)), is_stretch)))
    return np.hstack((network_inputs(statistics, rows, frames, sums[rows]), own.astype(np.float32)))


def _same_amino_acid_pairs(statistics: CodonStatistics) -> Floats:
    """By sequences by frames: the ordered pairs of codons that stand for one amino acid."""
    is_acid = np.eye(AMINO_ACIDS)[amino_acid_of_codon(statistics.tables.constants.inputs)]
    counts = statistics.counts.reshape(-1, len(is_acid)).astype(float)
    by_strand = (counts @ is_acid, counts @ is_acid[REVERSE_CODON])
    return np.hstack([(totals * (totals - 1)).sum(axis=1).reshape(-1, 3) for totals in by_strand])


def _holds_stop(inputs: Floats, genetic_code: int) -> Mask:
    return np.asarray(inputs[:, np.flatnonzero(GeneticCode.numbered(genetic_code).is_stop)].any(axis=1))


@dataclass(frozen=True, eq=False)
class FirstReleaseNetworks:
    """Offers what `Networks` does. Within it, odds are by relative frames by sequences."""

    network: Network
    tie_breaker: Network
    """It has only the six frames, and chooses between those that `network` finds close."""
    protein_tables: dict[str, Ints]
    constants: OwnConstants

    def tables_for(self, tables: Tables, code: GeneticCode) -> Tables:
        """The genetic code changes none of its scores."""
        return tables

    def _protein_evidence(self, statistics: CodonStatistics) -> Floats:
        sequences = statistics.sequences
        sums = np.empty((len(sequences), 2, FRAMES), np.int64)
        first_release_kernels.sum_links_and_motifs(
            sequences.letters,
            sequences.starts,
            sequences.lengths,
            statistics.is_flipped,
            *_by_strands(self, statistics.tables),
            sums,
        )
        rule = self.constants
        codons = np.maximum(statistics.triplets[:, None] / 3, 1.0)
        # How many more other codons than by chance have the amino acid of a typical one.
        excess = _same_amino_acid_pairs(statistics) * (1 / codons) - rule.same_amino_acid_chance * codons
        excess = rule.same_amino_acid_weight * np.minimum(excess, rule.most_same_amino_acid_excess * codons)
        return np.hstack((sums / statistics.tables.steps_per_nat, excess[:, None]))

    def _break_ties(
        self, odds: Floats, statistics: CodonStatistics, sums: Floats, record_lengths: Ints
    ) -> None:
        """Moves the best odds to the frame that both networks prefer, which leaves their sum as it was."""
        rule = self.constants.tie_break
        best = odds.max(axis=0)
        is_tied = (odds > best - rule.within_nats).sum(axis=0) > 1
        rows = np.flatnonzero(is_tied & (best > rule.above_nats) & (record_lengths <= rule.longest_record))
        votes = odds[:, rows]
        frames = ABSOLUTE_FRAME[statistics.likeliest_frames[rows]].T
        leaders = np.argsort(-votes, axis=0, kind="stable")[:2]
        for reference in np.take_along_axis(frames, leaders, axis=0):
            logits = self.tie_breaker.logits(_inputs(statistics, rows, reference, sums, record_lengths))
            votes += np.take_along_axis(logits, RELATIVE_FRAME[reference, frames], 0)
        winners = votes.argmax(axis=0)
        odds[leaders[0], rows] = odds[winners, rows]
        odds[winners, rows] = best[rows]

    def _ranking_shift(self, odds: Floats, inputs: Floats, statistics: CodonStatistics) -> Floats:
        ranking = self.constants.ranking
        search = statistics.tables.constants.stretch_search
        pair_nats = statistics.pair_odds.max(axis=1) / statistics.tables.steps_per_nat
        typical = (
            pair_nats.clip(ranking.typical_from_nats, ranking.typical_to_nats) - ranking.typical_from_nats
        )
        holds_stop = np.where(
            statistics.gc_shares >= ranking.gc_rich_share,
            _holds_stop(inputs, search.gc_rich_genetic_code),
            _holds_stop(inputs, search.gc_poor_genetic_code),
        )
        lost = ranking.share_lost_to_a_stop * np.maximum(odds.max(axis=0) - ranking.sure_nats, 0)
        return np.where(holds_stop, -lost, ranking.typical_weight * typical)

    def _cap_repeats(self, odds: Floats, inputs: Floats, statistics: CodonStatistics) -> None:
        cap = self.constants.repeat_cap
        suspects = np.flatnonzero(inputs[:, columns.TANDEM_REPEAT])
        rows = suspects[statistics.changes_from_repeat(suspects) <= cap.most_changes]
        odds[:, rows] -= np.maximum(odds[:, rows].max(axis=0) - cap.highest_nats, 0)

    def odds(self, records: Sequences, stretches: CodonStatistics, record_lengths: Ints) -> Floats:
        rows = np.arange(len(records))
        sums = self._protein_evidence(stretches)
        inputs = _inputs(stretches, rows, stretches.likeliest_frames, sums, record_lengths)
        logits = self.network.logits(inputs)
        odds = logits[:FRAMES] - logits[FRAMES]
        self._break_ties(odds, stretches, sums, record_lengths)
        odds += self._ranking_shift(odds, inputs, stretches)
        self._cap_repeats(odds, inputs, stretches)
        length_costs = np.log(np.maximum(records.lengths, 1) / np.maximum(record_lengths, 1))
        return by_absolute_frames(odds - length_costs, stretches.likeliest_frames)

    def probability(self, log_odds: Floats) -> Floats:
        lookalikes = self.constants.lookalike_share
        odds = np.exp(np.minimum(log_odds, 50))  # the result is at its limit long before this would overflow
        return odds / (odds + (1 - lookalikes) + lookalikes * odds)

    def to_document(self) -> Document:
        return {
            OWN_CONSTANTS: msgspec.to_builtins(self.constants),
            "protein_tables": self.protein_tables,
            "network": self.network.to_document(),
            "tie_breaker": self.tie_breaker.to_document(),
        }

    @classmethod
    def from_document(cls, units: Units, document: Document) -> "FirstReleaseNetworks":
        """Raises KeyError, TypeError or ValueError if the document is damaged."""
        return cls(
            Network.from_document(units, document["network"], _INPUTS, FRAMES + 1),
            Network.from_document(units, document["tie_breaker"], _INPUTS, FRAMES),
            {
                name: whole_numbers(document["protein_tables"][name], 16, *shape)
                for name, shape in _TABLE_SHAPES.items()
            },
            msgspec.convert(document[OWN_CONSTANTS], OwnConstants),
        )


@lru_cache(maxsize=8)
def _by_strands(networks: FirstReleaseNetworks, tables: Tables) -> tuple[Ints, Ints, Ints]:
    """The links, the motifs and each codon's class, laid out so that one pass scores both strands."""
    own = networks.protein_tables
    acids = amino_acid_of_codon(tables.constants.inputs)
    links = np.vstack((own["neighbours"], own["acid_links"][:, acids[:, None], acids].reshape(-1, PAIRS)))
    backwards = own["motifs"].reshape((_MOTIF_CLASSES,) * _MOTIF_CODONS).T.ravel()
    classes = class_numbers(tables.code.amino_acids, networks.constants.amino_acid_classes)
    motifs = np.array((own["motifs"], backwards), np.int16)
    return for_both_strands(links), motifs, np.array((classes, classes[REVERSE_CODON]))
