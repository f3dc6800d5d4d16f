"""Labelled sequences in memory."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cdsift.core.arrays import Bytes
from cdsift.core.dna import Sequences
from cdsift.formats.labelled import CODING, NONCODING, Label

if TYPE_CHECKING:
    import pandas as pd

LabelledRecord = tuple[Label, Bytes]
"""One sequence's label, and its upper-case letters."""


@dataclass(frozen=True)
class Labelled:
    """Sequences, each with a label that gives its id, class, locus and group."""

    sequences: list[str]
    labels: list[Label]

    @classmethod
    def of(cls, coding: Iterable[object], noncoding: Iterable[object]) -> "Labelled":
        """Label your own sequences: strings, Biopython records or pandas columns. Each is its own group.

        Raises InputError if one holds anything but nucleotides.
        """
        sequences: list[str] = []
        labels = []
        for class_name, given in ((CODING, coding), (NONCODING, noncoding)):
            texts = Sequences.of(given).texts()
            sequences += texts
            labels += [Label(f"{class_name}_{row + 1}", class_name) for row in range(len(texts))]
        return cls(sequences, labels)

    @classmethod
    def from_records(cls, records: Iterable[LabelledRecord]) -> "Labelled":
        """Collect a stream of records."""
        collected = cls([], [])
        for label, letters in records:
            collected.labels.append(label)
            collected.sequences.append(letters.tobytes().decode())
        return collected

    def records(self) -> list[LabelledRecord]:
        """Return each label with its letters, as the samplers take them."""
        return list(zip(self.labels, Sequences.of(self.sequences), strict=True))

    @property
    def classes(self) -> list[str | None]:
        """Each sequence's class, or None where it has none."""
        return [label.class_name for label in self.labels]

    def to_dataframe(self) -> "pd.DataFrame":
        """Return a row for each sequence: id, class, locus, group, phase, species, sampling and sequence.

        This needs pandas.
        """
        import pandas as pd

        return pd.DataFrame(
            {
                "id": [label.id for label in self.labels],
                "class": self.classes,
                "locus": [label.locus for label in self.labels],
                "group": [label.group for label in self.labels],
                "phase": pd.array([label.phase for label in self.labels], "Int8"),
                "species": [label.species for label in self.labels],
                "sampling": [label.sampling for label in self.labels],
                "sequence": self.sequences,
            }
        )
