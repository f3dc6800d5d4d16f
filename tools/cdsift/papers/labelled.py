"""Labelled records in the form that the trainers take."""

from collections.abc import Iterable, Sequence

import numpy as np

from cdsift.core.dna import Sequences
from cdsift.datasets.folds import Examples
from cdsift.datasets.labelled_records import LabelledRecord
from cdsift.formats.inputs import PathLike
from cdsift.formats.record_columns import two_classes


def as_examples(
    records: Iterable[LabelledRecord], classes: Sequence[str] | None = None, source: PathLike | None = None
) -> tuple[Sequences, Examples]:
    """Return the sequences and labels of the two `classes`, by default the only two that there are.

    Records with no class are left out. Raises InputError, naming `source`, if the labels do not give two classes.
    """
    labels = []
    lengths = []
    letters = bytearray()
    for label, record in records:
        if label.class_name and (not classes or label.class_name in classes):
            labels.append(label)
            lengths.append(len(record))
            letters += record.data
    pair = two_classes(labels, classes, source)
    sequences = Sequences.joined(letters, np.array(lengths, np.int64))
    return sequences, Examples(labels, sequences.lengths, pair, source)
