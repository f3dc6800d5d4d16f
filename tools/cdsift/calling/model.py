"""The frame-aware model: a network that weighs a sequence's six reading frames against its not coding."""

from dataclasses import dataclass

import msgspec
import numpy as np

from cdsift.calling.adjustments import lower_tandem_repeats, ranking_shift
from cdsift.calling.codon_statistics import CodonStatistics, needs_flipping
from cdsift.calling.constants import VERSION_1, Constants
from cdsift.calling.frames import ABSOLUTE_FRAME, FRAMES, RELATIVE_FRAME
from cdsift.calling.network import Network
from cdsift.calling.network_inputs import network_inputs
from cdsift.calling.stretches import best_stretches
from cdsift.calling.tables import Tables
from cdsift.core.arrays import Floats, Ints, Mask, log_sum
from cdsift.core.dna import Sequences
from cdsift.formats.model_file import Document
from cdsift.models.interface import NO_FRAME, SCORE_DECIMALS, Model, ScoredStrand, Scores, Stretches, Training
from cdsift.models.workspace import Workspace

_ROWS_AT_ONCE = 2048
"""With more, the arrays outgrow what the allocator keeps for reuse. No result depends on it."""


@dataclass(frozen=True)
class FrameOdds:
    """What the network says of each of some sequences."""

    odds: Floats
    """By relative frames by sequences: log odds against non-coding, or NaN if too few bases are known."""
    reference_frames: Ints
    """On the sequences as they were given."""
    triplets: Ints
    gc_shares: Floats

    @property
    def frames(self) -> Ints:
        """The frame that each of `odds` is for."""
        return ABSOLUTE_FRAME[self.reference_frames].T


def _odds_on(strand: ScoredStrand, found: FrameOdds) -> Floats:
    """Each frame's log odds, when genes are wanted on this strand."""
    if strand == "both":
        return found.odds
    is_forward = found.frames < 3
    # The forward frames take the prior of both strands.
    odds = np.where(is_forward, found.odds + np.float32(np.log(2)), -np.inf)
    if strand == "forward":
        # A gene on the other strand explains the sequence as well as ever, and now sides with non-coding DNA.
        reverse_odds = log_sum(np.where(is_forward, -np.inf, np.nan_to_num(found.odds)))
        odds -= np.logaddexp(0, reverse_odds)
    return odds


@dataclass(frozen=True, eq=False)
class FrameModel(Model):
    """Its score is the log odds of coding, for a sequence that was as likely to code as not."""

    kind = "frame"
    finds_stretches = True
    tables: Tables
    network: Network
    """Its outputs are the six relative frames, and then non-coding."""
    tie_breaker: Network
    """Larger and slower. It has only the six frames, and chooses between those that `network` finds close."""

    @property
    def constants(self) -> Constants:
        return self.tables.constants

    def probability(self, log_odds: Floats) -> Floats:
        """Return the chance of coding. It is never quite 1, as some non-coding DNA looks just like a gene."""
        lookalikes = self.constants.lookalike_share
        odds = np.exp(np.minimum(log_odds, 50))  # the result is at its limit long before this would overflow
        return odds / (odds + (1 - lookalikes) + lookalikes * odds)

    def _break_ties(self, odds: Floats, statistics: CodonStatistics, record_lengths: Ints) -> None:
        """Moves the best odds to the frame that both networks prefer, which leaves their sum as it was."""
        rule = self.constants.tie_break
        is_short = record_lengths <= rule.longest_record
        if not is_short.any():
            return
        best = odds.max(axis=0)
        is_tied = (odds > best - rule.within_nats).sum(axis=0) > 1
        rows = np.flatnonzero(is_tied & (best > rule.above_nats) & is_short)
        votes = odds[:, rows]
        frames = ABSOLUTE_FRAME[statistics.likeliest_frames[rows]].T
        leaders = np.argsort(-votes, axis=0, kind="stable")[:2]
        # A network judges its reference frame best, so each of the two leaders is made that in turn.
        for reference in np.take_along_axis(frames, leaders, axis=0):
            inputs = network_inputs(statistics, rows, reference, record_lengths, self.constants)
            votes += np.take_along_axis(self.tie_breaker.logits(inputs), RELATIVE_FRAME[reference, frames], 0)
        winners = votes.argmax(axis=0)
        odds[leaders[0], rows] = odds[winners, rows]
        odds[winners, rows] = best[rows]

    def _adjusted_odds(
        self, stretches: Sequences, statistics: CodonStatistics, record_lengths: Ints, for_ranking: bool
    ) -> Floats:
        rows = np.arange(len(stretches))
        inputs = network_inputs(statistics, rows, statistics.likeliest_frames, record_lengths, self.constants)
        logits = self.network.logits(inputs)
        odds = logits[:FRAMES] - logits[FRAMES]
        self._break_ties(odds, statistics, record_lengths)
        if for_ranking:
            odds += ranking_shift(odds, inputs, statistics, self.constants)
        lower_tandem_repeats(odds, inputs, stretches, self.constants)
        return odds

    def frame_odds(
        self, stretches: Sequences, record_lengths: Ints, is_flipped: Mask, for_ranking: bool = False
    ) -> FrameOdds:
        """Return the log odds of each stretch's six frames.

        `record_lengths` are those of the records in which the stretches were the best, and `is_flipped` is from
        `needs_flipping`. `for_ranking` applies the constants' Ranking.
        """
        count = len(stretches)
        found = FrameOdds(
            odds=np.empty((FRAMES, count), np.float32),
            reference_frames=np.empty(count, np.int64),
            triplets=np.empty(count, np.int64),
            gc_shares=np.empty(count),
        )
        # The network allows for the lengths that it was trained on. Past those, chance grows in proportion.
        familiar = np.minimum(record_lengths, np.maximum(stretches.lengths, self.training.longest))
        length_costs = np.log(np.maximum(record_lengths, 1) / np.maximum(familiar, 1))
        for first in range(0, count, _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            statistics = CodonStatistics.of(stretches[rows], is_flipped[rows], self.tables)
            odds = self._adjusted_odds(stretches[rows], statistics, familiar[rows], for_ranking)
            found.odds[:, rows] = odds - length_costs[rows]
            found.reference_frames[rows] = statistics.flip_frames(statistics.likeliest_frames)
            found.triplets[rows] = statistics.triplets
            found.gc_shares[rows] = statistics.gc_shares
        found.odds[:, found.triplets < self.constants.inputs.fewest_triplets] = np.nan
        return found

    def score(self, workspace: Workspace, both_strands: bool = True) -> Scores:
        return self._score(workspace, "both" if both_strands else "forward")

    def score_given_strand(self, workspace: Workspace) -> Scores:
        return self._score(workspace, "given")

    def _score(self, workspace: Workspace, strand: ScoredStrand) -> Scores:
        sequences = workspace.sequences
        is_flipped = needs_flipping(sequences)
        stretches = best_stretches(sequences, is_flipped, self.tables, strand)
        found = self.frame_odds(stretches, sequences.lengths, is_flipped, for_ranking=True)
        odds = _odds_on(strand, found)
        score = log_sum(odds).astype(float).round(SCORE_DECIMALS)
        is_scored = ~np.isnan(score)

        best_frames = ABSOLUTE_FRAME[found.reference_frames, odds.argmax(axis=0)]
        is_reverse = best_frames >= 3
        offsets = best_frames % 3
        starts = stretches.starts - sequences.starts + offsets
        ends = starts + (stretches.lengths - offsets) // 3 * 3
        phases = np.where(is_reverse, sequences.lengths - starts, starts) % 3
        return Scores(
            score=score,
            call=self.calls(score, known_bases=found.triplets + 2),
            strand=np.where(is_scored, np.where(is_reverse, -1, 1), 0),
            frame=np.where(is_scored, phases, NO_FRAME),
            probability=self.probability(score),
            stretches=Stretches(starts, ends, found.gc_shares),
        )

    def parameters(self) -> Document:
        return {
            "constants": msgspec.to_builtins(self.constants),
            "tables": self.tables.to_document(),
            "network": self.network.to_document(),
            "tie_breaker": self.tie_breaker.to_document(),
        }

    @classmethod
    def from_parameters(cls, name: str, training: Training, document: Document) -> "FrameModel":
        constants = msgspec.convert(document["constants"], Constants)
        return cls(
            name,
            training,
            Tables.from_document(constants, document["tables"]),
            Network.from_document(constants.units, document["network"], FRAMES + 1),
            Network.from_document(constants.units, document["tie_breaker"], FRAMES),
        )

    @classmethod
    def from_version_1(cls, document: Document) -> Document:
        return {**document, "constants": msgspec.to_builtins(VERSION_1), "tie_breaker": document["referee"]}
