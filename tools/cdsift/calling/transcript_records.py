"""An annotation's transcripts as batches of records to score."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from cdsift.core.dna import Sequences
from cdsift.datasets.spliced_transcripts import Chromosome, SplicedTranscript
from cdsift.formats.records import BATCH_BASES, Records


@dataclass(frozen=True)
class TranscriptRecords(Records):
    """Whole genes' transcripts. Either all have a strand, or none has."""

    transcripts: list[SplicedTranscript] = field(default_factory=list)
    new_chromosomes: list[Chromosome] = field(default_factory=list)
    """Those that no earlier batch lay on."""

    @property
    def is_stranded(self) -> bool:
        return self.transcripts[0].strand != 0

    def split(self, most: int) -> Iterator[Records]:
        """The batch as it is, as the GFF3 keeps a gene's transcripts together."""
        yield self


def _unique(name: str, taken: set[str]) -> str:
    """An id ends at white space, and GFF3 needs all to differ, whereas annotations may repeat them."""
    name = "_".join(name.split())
    unique = name
    copy = 1
    while unique in taken:
        copy += 1
        unique = f"{name}_{copy}"
    taken.add(unique)
    return unique


def in_batches(transcripts: Iterable[SplicedTranscript], most: int) -> Iterator[Records]:
    """Yield batches of about `most` transcripts, or fewer, under ids that are unique among them and their genes."""
    taken: set[str] = set()
    declared: set[Chromosome] = set()
    waiting: dict[bool, list[SplicedTranscript]] = {True: [], False: []}
    bases = dict.fromkeys(waiting, 0)

    def batch(is_stranded: bool) -> Records:
        own = waiting[is_stranded]
        waiting[is_stranded] = []
        bases[is_stranded] = 0
        new = [one for one in dict.fromkeys(one.chromosome for one in own) if one not in declared]
        declared.update(new)
        sequences = Sequences.of([one.letters for one in own])
        return TranscriptRecords([one.id for one in own], sequences, transcripts=own, new_chromosomes=new)

    for (_, gene_id, is_stranded), of_gene in groupby(
        transcripts, lambda one: (one.chromosome, one.gene_id, one.strand != 0)
    ):
        named = [(_unique(one.id, taken), one) for one in of_gene]
        gene_id = _unique(f"{gene_id}.gene" if gene_id == named[0][1].id else gene_id, taken)
        waiting[is_stranded] += [replace(one, id=name, gene_id=gene_id) for name, one in named]
        bases[is_stranded] += sum(len(one.letters) for _, one in named)
        if len(waiting[is_stranded]) >= most or bases[is_stranded] >= BATCH_BASES:
            yield batch(is_stranded)
    yield from (batch(is_stranded) for is_stranded in (True, False) if waiting[is_stranded])
