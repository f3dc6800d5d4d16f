"""Show samples to the networks just as scoring would, and say what each should answer."""

from dataclasses import dataclass

import numpy as np

from cdsift.calling.codon_statistics import CodonStatistics, needs_flipping
from cdsift.calling.constants import CHAINS, SecondLook
from cdsift.calling.frames import FRAMES, RELATIVE_FRAME, flip_frames
from cdsift.calling.network import Network
from cdsift.calling.network_inputs import network_inputs
from cdsift.calling.networks import Doubts, ReadNetworks
from cdsift.calling.stretches import best_stretches
from cdsift.calling.tables import Tables
from cdsift.calling.tails import find_inserts
from cdsift.calling.training.fitting import Examples
from cdsift.calling.training.samples import Samples
from cdsift.calling.training.sampling import LONGEST, LONGEST_READ
from cdsift.core.arrays import Ints, Mask

_TRAINED_DOUBTS = SecondLook(
    lowest_nats=-3.0,
    highest_nats=4.0,
    frame_lead_nats=2.5,
    rival_nats=1.0,
    longest_short_read=1,
    short_read_margin_nats=0.0,
)
"""Wider than in scoring, so that the careful network is sound up to the edges of what it is given."""


@dataclass(frozen=True)
class _Truth:
    is_coding: Mask
    frames: Ints
    """On the canonical strand."""

    @classmethod
    def of(cls, samples: Samples, rows: Ints, statistics: CodonStatistics) -> "_Truth":
        spans = statistics.sequences
        return cls(
            samples.is_coding[rows],
            flip_frames(samples.frames_of(spans), spans.lengths, statistics.is_flipped),
        )

    def outputs(self, rows: Ints, references: Ints) -> Ints:
        return np.where(self.is_coding[rows], RELATIVE_FRAME[references, self.frames[rows]], FRAMES)


def read_examples(samples: Samples, tables: Tables, quick: Network | None) -> list[Examples]:
    """Return the quick network's examples; and the careful one's, if there is a quick one yet to have doubts."""
    tables = tables.for_code(samples.stated_code)
    inserts = find_inserts(samples.sequences(), tables.constants.tails)
    statistics = CodonStatistics.of(inserts, needs_flipping(inserts), tables)
    rows = np.arange(len(inserts))
    truth = _Truth.of(samples, rows, statistics)
    references = statistics.likeliest_frames
    inputs = network_inputs(statistics, rows, references)
    examples = [(inputs, truth.outputs(rows, references))]
    if quick:
        doubts = Doubts.of(statistics, quick.odds(inputs, references), _TRAINED_DOUBTS)
        rows = np.append(doubts.rows, doubts.rows[doubts.has_rival])
        examples.append((doubts.inputs, truth.outputs(rows, doubts.references)))
    return examples


def long_examples(samples: Samples, tables: Tables, networks: ReadNetworks) -> Examples:
    """Return the long network's examples."""
    tables = tables.for_code(samples.stated_code)
    inserts = find_inserts(samples.sequences(), tables.constants.tails)
    rows = np.flatnonzero(inserts.lengths > LONGEST_READ)
    inserts = inserts[rows]
    is_flipped = needs_flipping(inserts)
    statistics = CodonStatistics.of(best_stretches(inserts, is_flipped, tables), is_flipped, tables)
    references, inputs = networks.long_inputs(
        inserts, statistics, np.minimum(inserts.lengths, LONGEST), CHAINS
    )
    return inputs, _Truth.of(samples, rows, statistics).outputs(np.arange(len(rows)), references)
