"""Read a labelled FASTA file of two classes into memory, for training on the sequences themselves."""

from collections.abc import Sequence

import numpy as np

from cdsift.core.dna import Sequences
from cdsift.datasets.folds import Examples
from cdsift.datasets.labelled_source import LabelledFiles
from cdsift.formats.inputs import PathLike
from cdsift.formats.record_columns import two_classes


def read_labelled(path: PathLike, classes: Sequence[str] | None = None) -> tuple[Sequences, Examples]:
    labels, lengths, letters = [], [], bytearray()
    for label, record in LabelledFiles([(path, None)]):
        if not classes or label.class_name in classes:
            labels.append(label)
            lengths.append(len(record))
            letters += record.data
    pair = two_classes(labels, classes, path)
    sequences = Sequences.joined(letters, np.array(lengths, np.int64))
    return sequences, Examples(labels, sequences.lengths, pair, path)
