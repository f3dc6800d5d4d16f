"""Score sequences with the frame-aware model."""

from dataclasses import asdict, dataclass

import numpy as np

from cdsift.arrays import Floats, Ints, Mask
from cdsift.dna import Sequences
from cdsift.features.codons import READINGS, READINGS_SEEN_FROM, TURN_OF_READING
from cdsift.features.interface import Workspace
from cdsift.formats.model_file import Document, finite_array
from cdsift.genetic_code import stop_mask
from cdsift.models.frame.evidence import LONGEST_WHOLE, inputs_of, tandem_repeats
from cdsift.models.frame.network import Network
from cdsift.models.frame.splice_sites import SITE_WIDTH
from cdsift.models.frame.stretches import complete_frames, spans_to_judge
from cdsift.models.frame.tables import UNITS_A_NAT, Tables
from cdsift.models.frame.tallies import PAIR_ODDS, Tallies, reverse_comes_first
from cdsift.models.interface import NO_FRAME, SCORE_DECIMALS, Model, Scores, Stretches, Training

_ROWS_AT_ONCE = 16_384
"""With fewer, threads lose time handing the interpreter's lock to and fro."""
_FEWEST_TRIPLETS = 12
_REPEAT_NATS = 10
_TYPICAL_NATS, _TYPICAL_WEIGHT = 5, 0.15
_RIVAL_NATS = 2.0
"""A second reading this close to the best account of a sequence earns a second look."""


@dataclass(frozen=True, eq=False)
class FrameModel(Model):
    """Its score is the log odds of coding, for a sequence that was as likely to code as not."""

    kind = "frame"
    finds_stretches = True
    tables: Tables
    network: Network
    splice_sites: Floats | None
    """Positions by bases, for scanning genomes. None if the training species had no introns."""

    def _weigh(self, spans: Sequences, record_lengths: Ints, tallies: Tallies) -> Floats:
        """Readings by spans, turned to the likeliest: log odds against non-coding."""
        inputs = inputs_of(tallies, np.arange(len(spans)), tallies.likeliest, record_lengths)
        odds = self.network.log_odds(inputs)
        # The network sees best the reading that it is turned to, so a close rival gets its turn too.
        close = np.flatnonzero(odds[1:].max(axis=0) > np.maximum(odds[0], 0) - _RIVAL_NATS)
        readings = READINGS_SEEN_FROM[tallies.likeliest[close]]
        rivals = readings[np.arange(len(close)), 1 + odds[1:, close].argmax(axis=0)]
        again = self.network.log_odds(inputs_of(tallies, close, rivals, record_lengths))
        odds[:, close] = (
            odds[:, close] + np.take_along_axis(again, TURN_OF_READING[rivals, readings.T], axis=0)
        ) / 2
        # Where the network is sure, it has had little to learn from, and typical codons help to rank.
        pair_nats = tallies.sums[np.arange(len(spans)), PAIR_ODDS, tallies.likeliest] / UNITS_A_NAT
        odds += _TYPICAL_WEIGHT * (pair_nats - _TYPICAL_NATS).clip(0, 40)
        # The network has seen repeats, but the repeat of a unit that looks coding can still sway it.
        repeats = tandem_repeats(spans, inputs)
        odds[:, repeats] -= np.maximum(odds[:, repeats].max(axis=0) + _REPEAT_NATS, 0)
        return odds

    def turned_odds(
        self, spans: Sequences, record_lengths: Ints, reverse_first: Mask
    ) -> tuple[Floats, Ints, Ints]:
        """Each reading's log odds against non-coding, by spans; the reading to which each was turned; its triplets."""
        odds = np.empty((READINGS, len(spans)), np.float32)
        readings, triplets = np.empty((2, len(spans)), np.int64)
        familiar = np.minimum(record_lengths, np.maximum(spans.lengths, self.training.longest))
        for first in range(0, len(spans), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            tallies = Tallies.of(spans[rows], reverse_first[rows], self.tables)
            odds[:, rows] = self._weigh(spans[rows], familiar[rows], tallies)
            readings[rows], triplets[rows] = tallies.as_given(tallies.likeliest), tallies.triplets
        odds[:, triplets < _FEWEST_TRIPLETS] = np.nan
        # The network allows for the lengths that it was trained on. Past those, chance grows in proportion.
        if (record_lengths > familiar).any():
            odds -= np.log(np.maximum(record_lengths, 1) / np.maximum(familiar, 1))
        return odds, readings, triplets

    def score(self, workspace: Workspace, both_strands: bool = True) -> Scores:
        sequences = workspace.sequences
        lengths, reverse_first = sequences.lengths, reverse_comes_first(sequences)
        spans = spans_to_judge(sequences, reverse_first, self.tables, both_strands)
        odds, turned_to, triplets = self.turned_odds(spans, lengths, reverse_first)
        if not both_strands:
            odds = np.where(READINGS_SEEN_FROM[turned_to].T < 3, odds + np.float32(np.log(2)), -np.inf)
        highest = odds.max(axis=0)
        score = (highest + np.log(np.exp(odds - highest).sum(axis=0))).astype(float).round(SCORE_DECIMALS)
        is_scored = ~np.isnan(score)

        is_reverse, lane = np.divmod(READINGS_SEEN_FROM[turned_to, odds.argmax(axis=0)], 3)
        starts = spans.starts - sequences.starts + lane
        ends = starts + (spans.lengths - lane) // 3 * 3
        frame = np.where(is_reverse, lengths - starts, starts) % 3
        if len(long := np.flatnonzero((lengths > LONGEST_WHOLE) & (score > 0))):
            is_stop = stop_mask(workspace.genetic_code)
            starts[long], ends[long] = complete_frames(
                sequences[long], is_reverse[long] > 0, is_stop, starts[long], ends[long]
            )
        calls = self.calls(score, triplets + 2)
        return Scores(
            score,
            calls,
            (1 - 2 * is_reverse) * is_scored,
            np.where(is_scored, frame, NO_FRAME),
            Stretches(starts, ends),
        )

    def parameters(self) -> Document:
        return {
            "tables": asdict(self.tables),
            "network": {"weights": self.network.weights, "biases": self.network.biases},
            "splice_sites": [] if self.splice_sites is None else self.splice_sites,
        }

    @classmethod
    def from_parameters(cls, name: str, training: Training, document: Document) -> "FrameModel":
        sites = (
            None if document["splice_sites"] == [] else finite_array(document["splice_sites"], SITE_WIDTH, 4)
        )
        return cls(
            name,
            training,
            Tables.from_document(document["tables"]),
            Network.from_document(document["network"]),
            sites,
        )
