"""Score sequences with the frame-aware model."""

from dataclasses import asdict, dataclass

import numpy as np

from cdsift.calling.codons import READINGS, READINGS_SEEN_FROM, TURN_OF_READING
from cdsift.calling.evidence import LONGEST_WHOLE, REFEREED_LENGTHS, inputs_of, tandem_repeats
from cdsift.calling.network import Network
from cdsift.calling.splice_sites import SITE_WIDTH
from cdsift.calling.stretches import complete_frames, spans_to_judge
from cdsift.calling.tables import UNITS_A_NAT, Tables
from cdsift.calling.tallies import PAIR_ODDS, Tallies, reverse_comes_first
from cdsift.core.arrays import Floats, Ints, Mask
from cdsift.core.dna import Sequences
from cdsift.core.old_codons import TAA, TAG, TGA, stop_mask
from cdsift.formats.model_file import Document, finite_array
from cdsift.models.interface import NO_FRAME, SCORE_DECIMALS, Model, Scores, Stretches, Training
from cdsift.models.workspace import Workspace

_ROWS_AT_ONCE = 16_384
"""With fewer, threads lose time handing the interpreter's lock to and fro."""
_FEWEST_TRIPLETS = 12
_REPEAT_NATS = 10
_TYPICAL_NATS, _MOST_TYPICAL_NATS, _TYPICAL_WEIGHT = 5, 45, 0.15
_SURE_NATS, _LOST_IF_BROKEN = 1, 0.6
_CLOSE_NATS, _HOPELESS_NATS = 1, -4
"""The referee is asked where two readings are this close, unless even the better one is this unlikely."""


def _ranking_shift(odds: Floats, inputs: Floats, tallies: Tallies) -> Floats:
    """Among its surest calls, the network has had few errors to learn from, and ranks poorly.

    Typical codons move a call up. A stop codon in the likeliest frame, as in the remnant of a gene, moves it down.
    """
    pair_nats = tallies.sums[np.arange(len(inputs)), PAIR_ODDS, tallies.likeliest] / UNITS_A_NAT
    bonus = _TYPICAL_WEIGHT * (pair_nats.clip(_TYPICAL_NATS, _MOST_TYPICAL_NATS) - _TYPICAL_NATS)
    # Genomes that read TGA as tryptophan are poor in GC.
    is_broken = (inputs[:, TAA] + inputs[:, TAG] + inputs[:, TGA] * (tallies.gc >= 0.5)) > 0
    return np.where(is_broken, -_LOST_IF_BROKEN * np.maximum(odds.max(axis=0) - _SURE_NATS, 0), bonus)


@dataclass(frozen=True, eq=False)
class FrameModel(Model):
    """Its score is the log odds of coding, for a sequence that was as likely to code as not."""

    kind = "frame"
    finds_stretches = True
    tables: Tables
    network: Network
    """Its outputs are the six readings, as turned, and then non-coding."""
    referee: Network
    """Larger and slower. It has only the six readings, and settles close calls between them."""
    splice_sites: Floats | None
    """Positions by bases, for scanning genomes. None if the training species had no introns."""

    def _settle_close_calls(self, odds: Floats, record_lengths: Ints, tallies: Tallies) -> None:
        """Moves the best odds to the reading that both networks prefer, which leaves their sum as it was."""
        best = odds.max(axis=0)
        is_close = ((odds > best - _CLOSE_NATS).sum(axis=0) > 1) & (best > _HOPELESS_NATS)
        rows = np.flatnonzero(is_close & (record_lengths < REFEREED_LENGTHS.stop))
        votes, readings = odds[:, rows], READINGS_SEEN_FROM[tallies.likeliest[rows]].T
        leaders = np.argsort(-votes, axis=0, kind="stable")[:2]
        # A network sees best the reading that it is turned to, so each leader gets its turn.
        for reading in np.take_along_axis(readings, leaders, axis=0):
            logits = self.referee.logits(inputs_of(tallies, rows, reading, record_lengths))
            votes += np.take_along_axis(logits, TURN_OF_READING[reading, readings], axis=0)
        winners = votes.argmax(axis=0)
        odds[leaders[0], rows], odds[winners, rows] = odds[winners, rows], best[rows]

    def _weigh(self, spans: Sequences, record_lengths: Ints, tallies: Tallies, is_ranked: bool) -> Floats:
        """Readings by spans, turned to the likeliest: log odds against non-coding."""
        inputs = inputs_of(tallies, np.arange(len(spans)), tallies.likeliest, record_lengths)
        logits = self.network.logits(inputs)
        odds = logits[:-1] - logits[-1]
        self._settle_close_calls(odds, record_lengths, tallies)
        if is_ranked:
            odds += _ranking_shift(odds, inputs, tallies)
        # The network has seen repeats, but the repeat of a unit that looks coding can still sway it.
        repeats = tandem_repeats(spans, inputs)
        odds[:, repeats] -= np.maximum(odds[:, repeats].max(axis=0) + _REPEAT_NATS, 0)
        return odds

    def turned_odds(
        self, spans: Sequences, record_lengths: Ints, reverse_first: Mask, is_ranked: bool = False
    ) -> tuple[Floats, Ints, Ints]:
        """Each reading's log odds against non-coding, by spans; the reading to which each was turned; its triplets."""
        odds = np.empty((READINGS, len(spans)), np.float32)
        readings, triplets = np.empty((2, len(spans)), np.int64)
        familiar = np.minimum(record_lengths, np.maximum(spans.lengths, self.training.longest))
        for first in range(0, len(spans), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            tallies = Tallies.of(spans[rows], reverse_first[rows], self.tables)
            odds[:, rows] = self._weigh(spans[rows], familiar[rows], tallies, is_ranked)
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
        odds, turned_to, triplets = self.turned_odds(spans, lengths, reverse_first, is_ranked=True)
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
            "network": asdict(self.network),
            "referee": asdict(self.referee),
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
            Network.from_document(document["network"], READINGS + 1),
            Network.from_document(document["referee"], READINGS),
            sites,
        )
