"""The three networks that weigh a sequence's six reading frames against its not coding.

A quick one judges every read, and a careful one those that it leaves in doubt. For a long record these two judge
the best stretch and the chains around it, and a third weighs their verdicts with the record's open reading frame.
"""

from dataclasses import dataclass
from typing import NamedTuple

import msgspec
import numpy as np

from cdsift.calling import network_kernels
from cdsift.calling.codon_statistics import CodonStatistics
from cdsift.calling.constants import Chains, SecondLook, Units
from cdsift.calling.context import CONTEXT_COLUMNS, Context
from cdsift.calling.frames import FRAMES, by_relative_frames
from cdsift.calling.input_columns import FIRST_CODE_FLAG, FIRST_PAIR_ODDS, INPUTS, LOG_CODONS, QUICK_INPUTS
from cdsift.calling.network import Network
from cdsift.calling.network_inputs import network_inputs
from cdsift.calling.tables import Tables
from cdsift.core.arrays import Floats, Ints
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import GeneticCode
from cdsift.formats.model_file import Document

OUTPUTS = FRAMES + 1
"""The six relative frames, and then non-coding."""
_PART_COLUMNS = [FIRST_PAIR_ODDS, *range(LOG_CODONS, FIRST_CODE_FLAG), *range(QUICK_INPUTS, INPUTS, FRAMES)]
"""The inputs of a stretch or a chain that the long network is shown: its sums in its best frame, and its kind."""
_PARTS = 3
LONG_INPUTS = (
    _PARTS * (FRAMES + 1 + len(_PART_COLUMNS)) + CONTEXT_COLUMNS + 1 + QUICK_INPUTS - FIRST_CODE_FLAG
)


class Leaders(NamedTuple):
    """Each sequence's best frame and its second best, in two rows."""

    frames: Ints
    odds: Floats

    @classmethod
    def of(cls, odds: Floats) -> "Leaders":
        """`odds` are by frames by sequences."""
        found = cls(np.empty((2, odds.shape[1]), np.int64), np.empty((2, odds.shape[1]), np.float32))
        network_kernels.find_leaders(odds, *found)
        return found

    @property
    def leads(self) -> Floats:
        return self.odds[0] - self.odds[1]


class Doubts(NamedTuple):
    """The sequences that get a second look, and the inputs for it."""

    rows: Ints
    has_rival: Ints
    """The places in `rows` of those that are seen from a second frame too."""
    references: Ints
    inputs: Floats
    """These two have a row for each of `rows`, and then one for each of `has_rival`."""

    @classmethod
    def of(cls, statistics: CodonStatistics, quick_odds: Floats, rule: SecondLook) -> "Doubts":
        leaders = Leaders.of(quick_odds)
        best = leaders.odds[0]
        leads = leaders.leads
        margins = rule.short_read_margin_nats * (statistics.sequences.lengths <= rule.longest_short_read)
        is_unsure = (best < rule.highest_nats + margins) | (leads < rule.frame_lead_nats + margins)
        rows = np.flatnonzero((best > rule.lowest_nats - margins) & is_unsure)
        rival_nats = rule.rival_nats + margins[rows]
        has_rival = np.flatnonzero((leads[rows] < rival_nats) & (best[rows] > -rival_nats))
        references = np.append(leaders.frames[0, rows], leaders.frames[1, rows[has_rival]])
        sums = statistics.peptide_odds(rows)
        inputs = network_inputs(
            statistics, np.append(rows, rows[has_rival]), references, np.concatenate((sums, sums[has_rival]))
        )
        return cls(rows, has_rival, references, inputs)


@dataclass(frozen=True, eq=False)
class ReadNetworks:
    """The two networks that judge a sequence as a whole."""

    quick: Network
    careful: Network
    second_look: SecondLook

    def odds(self, statistics: CodonStatistics) -> Floats:
        """Return, by frames by sequences, the log odds against non-coding."""
        references = statistics.likeliest_frames
        odds = self.quick.odds(network_inputs(statistics, np.arange(len(references)), references), references)
        doubts = Doubts.of(statistics, odds, self.second_look)
        careful, from_rival = np.hsplit(
            self.careful.odds(doubts.inputs, doubts.references), [len(doubts.rows)]
        )
        careful[:, doubts.has_rival] = (careful[:, doubts.has_rival] + from_rival) / 2
        odds[:, doubts.rows] = careful
        return odds

    def _describe(self, parts: CodonStatistics) -> tuple[Ints, Floats, Floats]:
        """Each stretch's or chain's best frame, all its inputs from there, and the long network's columns."""
        odds = self.odds(parts)
        references = Leaders.of(odds).frames[0]
        rows = np.arange(len(references))
        steps = self.quick.units.input_steps
        inputs = network_inputs(parts, rows, references, parts.peptide_odds(rows)).T / steps
        verdicts = np.arcsinh(by_relative_frames(odds, references).astype(float) / 4)
        return (
            references,
            inputs,
            np.vstack((verdicts, np.log1p(parts.sequences.lengths), inputs[_PART_COLUMNS])),
        )

    def long_inputs(
        self, records: Sequences, stretches: CodonStatistics, record_lengths: Ints, settings: Chains
    ) -> tuple[Ints, Floats]:
        """Return the best frame of each long record's stretch, and the long network's inputs as seen from it."""
        references, inputs, columns = self._describe(stretches)
        is_reverse = (references >= 3) ^ stretches.is_flipped
        context = Context.of(records, stretches.sequences, is_reverse, stretches.tables, settings)
        as_written = np.zeros(len(records), bool)
        chains = [
            self._describe(CodonStatistics.of(one, as_written, stretches.tables))[2] for one in context.chains
        ]
        code_flags = inputs[FIRST_CODE_FLAG:QUICK_INPUTS]
        joined = np.vstack((columns, *chains, context.columns, np.log(record_lengths), code_flags))
        return references, np.ascontiguousarray(np.trunc(joined.T * self.quick.units.input_steps), np.float32)


@dataclass(frozen=True, eq=False)
class Networks:
    """All three, with the numbers that say when each is asked."""

    reads: ReadNetworks
    long: Network
    chains: Chains

    def tables_for(self, tables: Tables, code: GeneticCode) -> Tables:
        """Return the tables with which to score DNA that the user says has this genetic code."""
        return tables.for_code(code)

    def odds(self, records: Sequences, stretches: CodonStatistics, record_lengths: Ints) -> Floats:
        """Return, by frames by records, the log odds against non-coding. The records are all short, or all long.

        `record_lengths` are at most what the networks were trained on.
        """
        if records.lengths[0] <= stretches.tables.constants.stretch_search.longest_whole_record:
            return self.reads.odds(stretches)
        references, inputs = self.reads.long_inputs(records, stretches, record_lengths, self.chains)
        odds = self.long.odds(inputs, references)
        # Past the lengths of training, chance grows in proportion. But the network's odds level off for strong genes,
        # so a stretch whose codons alone are beyond chance in the whole record keeps them.
        tables = stretches.tables
        gains = tables.constants.stretch_search.pair_odds_weight * stretches.pair_odds.max(axis=1)
        surplus = gains / tables.steps_per_nat - np.log(records.lengths) - odds.max(axis=0)
        return odds - np.clip(-surplus, 0, np.log(records.lengths / record_lengths))

    def probability(self, log_odds: Floats) -> Floats:
        """Return the chance of coding."""
        return (1 + np.tanh(log_odds / 2)) / 2  # the logistic function, with no overflow

    def to_document(self) -> Document:
        return {
            "second_look": msgspec.to_builtins(self.reads.second_look),
            "chains": msgspec.to_builtins(self.chains),
            "quick_network": self.reads.quick.to_document(),
            "careful_network": self.reads.careful.to_document(),
            "long_network": self.long.to_document(),
        }

    @classmethod
    def from_document(cls, units: Units, document: Document) -> "Networks":
        """Raises KeyError, TypeError or ValueError if the document is damaged."""
        reads = ReadNetworks(
            Network.from_document(units, document["quick_network"], QUICK_INPUTS, OUTPUTS),
            Network.from_document(units, document["careful_network"], INPUTS, OUTPUTS),
            msgspec.convert(document["second_look"], SecondLook),
        )
        long = Network.from_document(units, document["long_network"], LONG_INPUTS, OUTPUTS)
        return cls(reads, long, msgspec.convert(document["chains"], Chains))
