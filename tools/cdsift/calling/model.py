"""The frame-aware model: networks that weigh a sequence's six reading frames against its not coding."""

from collections.abc import Iterator
from dataclasses import dataclass

import msgspec
import numpy as np

from cdsift.calling import first_release
from cdsift.calling.codon_statistics import CodonStatistics, needs_flipping
from cdsift.calling.constants import Constants
from cdsift.calling.first_release import FirstReleaseNetworks
from cdsift.calling.frames import FRAMES, flip_frames
from cdsift.calling.networks import Leaders, Networks
from cdsift.calling.stretches import best_stretches
from cdsift.calling.tables import Tables
from cdsift.calling.tails import find_inserts
from cdsift.core.arrays import Floats, Ints, Mask, log_sum
from cdsift.core.dna import Sequences
from cdsift.formats.model_file import Document
from cdsift.models.interface import NO_FRAME, SCORE_DECIMALS, Model, ScoredStrand, Scores, Stretches, Training
from cdsift.models.workspace import Workspace

_ROWS_AT_ONCE = 1024
"""With more, the arrays outgrow the processor's cache. No result depends on it."""


@dataclass(frozen=True)
class _FrameOdds:
    """What the networks say of each of some sequences."""

    odds: Floats
    """By the canonical strand's frames by sequences: log odds against non-coding."""
    triplets: Ints
    gc_shares: Floats


def _odds_on(strand: ScoredStrand, odds: Floats, is_flipped: Mask) -> Floats:
    """Each frame's log odds, when genes are wanted on this strand."""
    if strand == "both":
        return odds
    is_forward = (np.arange(FRAMES) < 3)[:, None] ^ is_flipped
    # The forward frames take the prior of both strands.
    forward_odds = np.where(is_forward, odds + np.float32(np.log(2)), -np.inf)
    if strand == "forward":
        # A gene on the other strand explains the sequence as well as ever, and now sides with non-coding DNA.
        forward_odds -= np.logaddexp(0, log_sum(np.where(is_forward, -np.inf, odds)))
    return forward_odds


@dataclass(frozen=True, eq=False)
class FrameModel(Model):
    """Its score is the log odds of coding, for a sequence that was as likely to code as not."""

    kind = "frame"
    finds_stretches = True
    tables: Tables
    networks: Networks | FirstReleaseNetworks

    @property
    def constants(self) -> Constants:
        return self.tables.constants

    def probability(self, log_odds: Floats) -> Floats:
        """Return the chance of coding."""
        return self.networks.probability(log_odds)

    def _groups(self, lengths: Ints) -> Iterator[Ints]:
        """The rows, a few at a time, with those of short and of long sequences apart."""
        is_long = lengths > self.constants.stretch_search.longest_whole_record
        for rows in (np.flatnonzero(~is_long), np.flatnonzero(is_long)):
            for first in range(0, len(rows), _ROWS_AT_ONCE):
                yield rows[first : first + _ROWS_AT_ONCE]

    def _frame_odds(
        self, inserts: Sequences, stretches: Sequences, is_flipped: Mask, tables: Tables
    ) -> _FrameOdds:
        count = len(inserts)
        lengths = inserts.lengths
        found = _FrameOdds(np.empty((FRAMES, count), np.float32), np.empty(count, np.int64), np.empty(count))
        familiar = np.minimum(lengths, np.maximum(stretches.lengths, self.training.longest))
        for rows in self._groups(lengths):
            statistics = CodonStatistics.of(stretches[rows], is_flipped[rows], tables)
            found.odds[:, rows] = self.networks.odds(inserts[rows], statistics, familiar[rows])
            found.triplets[rows] = statistics.triplets
            found.gc_shares[rows] = statistics.gc_shares
        return found

    def score(self, workspace: Workspace, both_strands: bool = True) -> Scores:
        return self._score(workspace, "both" if both_strands else "forward")

    def score_given_strand(self, workspace: Workspace) -> Scores:
        return self._score(workspace, "given")

    def _score(self, workspace: Workspace, strand: ScoredStrand) -> Scores:
        records = workspace.sequences
        tables = self.networks.tables_for(self.tables, workspace.genetic_code)
        inserts = find_inserts(records, self.constants.tails)
        is_flipped = needs_flipping(inserts)
        stretches = best_stretches(inserts, is_flipped, tables, strand)
        found = self._frame_odds(inserts, stretches, is_flipped, tables)
        odds = _odds_on(strand, found.odds, is_flipped)
        is_scored = found.triplets >= self.constants.inputs.fewest_triplets
        score = np.where(is_scored, log_sum(odds).astype(float).round(SCORE_DECIMALS), np.nan)

        best_frames = flip_frames(Leaders.of(odds).frames[0], stretches.lengths, is_flipped)
        is_reverse = best_frames >= 3
        offsets = np.minimum(best_frames % 3, stretches.lengths)
        starts = stretches.starts - records.starts + offsets
        ends = starts + (stretches.lengths - offsets) // 3 * 3
        phases = np.where(is_reverse, records.lengths - starts, starts) % 3
        return Scores(
            score=score,
            call=self.calls(score, known_bases=found.triplets + 2),
            strand=np.where(is_scored, np.where(is_reverse, -1, 1), 0),
            frame=np.where(is_scored, phases, NO_FRAME),
            probability=self.probability(score),
            stretches=Stretches(
                starts, ends, found.gc_shares, inserts.starts - records.starts, inserts.ends - records.starts
            ),
        )

    def parameters(self) -> Document:
        return {
            "constants": msgspec.to_builtins(self.constants),
            "tables": self.tables.to_document(),
            **self.networks.to_document(),
        }

    @classmethod
    def from_parameters(cls, name: str, training: Training, document: Document) -> "FrameModel":
        constants = msgspec.convert(document["constants"], Constants)
        tables = Tables.from_document(constants, document["tables"])
        if first_release.OWN_CONSTANTS in document:
            return cls(name, training, tables, FirstReleaseNetworks.from_document(constants.units, document))
        return cls(name, training, tables, Networks.from_document(constants.units, document))

    @classmethod
    def from_version_1(cls, document: Document) -> Document:
        return first_release.version_1_as_2(document)

    @classmethod
    def from_version_2(cls, document: Document) -> Document:
        return first_release.version_2_as_3(document)
