"""coding-scan."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from operator import attrgetter
from typing import BinaryIO

import numpy as np

from cdsift.core import limits
from cdsift.core.dna import Sequences
from cdsift.core.errors import InputError, UsageError
from cdsift.core.wording import counted
from cdsift.formats import tracks
from cdsift.formats.inputs import PathLike, rereadable
from cdsift.formats.outputs import Outputs
from cdsift.formats.records import Records
from cdsift.formats.sequences import read_genome_batches
from cdsift.genes.regions import Regions
from cdsift.genes.scanner import Scanner, ScanSettings
from cdsift.models.interface import probability
from cdsift.models.registry import BUNDLED, load_model

_MOST_BYTES_KEPT = 70_000_000
_PLOTTED_BY_DEFAULT = 20_000


@dataclass(frozen=True)
class ScanOutputs:
    regions: PathLike
    gff: PathLike | None = None
    track: PathLike | None = None
    plot: PathLike | None = None
    locus: str | None = None
    """For the plot: NAME or NAME:START-END. By default, the start of the first sequence."""

    def plotted(self) -> tuple[str | None, int, int]:
        match = re.fullmatch(r"(.+):([\d,]{1,20})-([\d,]{1,20})", self.locus or "")
        if not match:
            return self.locus, 0, _PLOTTED_BY_DEFAULT
        start, end = (int("0" + number.replace(",", "")) for number in match.groups()[1:])
        limits.require_within("the length of the locus", end - start + 1, 2, limits.MAX_PLOTTED_BASES)
        return match[1], max(start - 1, 0), end


class _ScanJob:
    def __init__(self, scanner: Scanner, wanted: ScanOutputs, streams: dict[str, BinaryIO]) -> None:
        self.scanner, self.streams, self.plotted = scanner, streams, wanted.plotted()
        self.regions = self.coding_bases = self.bases = 0

    def scan(self, records: Records) -> None:
        names, parts = np.array(records.ids, object), []
        for regions, cells in self.scanner.scan(records.sequences, "track" in self.streams):
            parts.append(regions)
            if cells:
                cells = cells[~np.isnan(cells.scores)]
                self.streams["track"].write(
                    tracks.format_bedgraph(names[cells.rows].tolist(), cells.starts, cells.ends, cells.scores)
                )
        found = Regions.joined(parts)
        ids = [f"coding_{self.regions + number + 1}" for number in range(len(found))]
        places = names[found.rows].tolist(), found.starts, found.ends, ids
        self.streams["regions"].write(tracks.format_bed(*places, probability(found.scores), found.strands))
        if "gff" in self.streams:
            self.streams["gff"].write(tracks.format_gff3(*places, found.scores, found.strands, found.phases))
        if "plot" in self.streams and self.plotted[0] in (None, *names):
            self._plot(records, found)
        self.regions += len(found)
        self.coding_bases += int((found.ends - found.starts).sum())
        self.bases += int(records.sequences.lengths.sum())

    def _plot(self, records: Records, found: Regions) -> None:
        from cdsift.genes.locus import draw_locus  # loads matplotlib

        name, start, end = self.plotted
        row = records.ids.index(name) if name else 0
        (letters,) = records.sequences[row : row + 1]
        if start >= (end := min(end, len(letters))):
            raise InputError(
                f"the locus starts past the end of {records.ids[row]}, which has {len(letters):,} bases"
            )
        shown = Sequences(letters, np.array([start]), np.array([end]))
        cells = Regions.concatenated(
            [cells for _, cells in self.scanner.scan(shown, with_track=True) if cells]
        )
        cells.starts[:] += start
        cells.ends[:] += start
        within = found[(found.rows == row) & (found.ends > start) & (found.starts < end)]
        self.streams.pop("plot").write(draw_locus(records.ids[row], start, end, within, cells))


class _Genome:
    """Iterates over the batches of a file, which is read only once if it is small."""

    def __init__(self, path: PathLike) -> None:
        self._path = path
        self._batches: list[Records] = []

    def __iter__(self) -> Iterator[Records]:
        if self._batches:
            yield from self._batches
            return
        kept: list[Records] = []
        size = 0
        for records in read_genome_batches(self._path):
            size += len(records.sequences.letters) + 100 * len(records)
            kept = [*kept, records] if size <= _MOST_BYTES_KEPT else []
            yield records
            del records  # before the next chromosome is read
        self._batches = kept


def write_scan(
    genome: PathLike, wanted: ScanOutputs, model_path: PathLike | None, settings: ScanSettings
) -> str:
    if wanted.locus and not wanted.plot:
        raise UsageError("--locus needs --plot")
    wanted.plotted()
    model = load_model(model_path or BUNDLED)
    reads_twice = settings.adapt and model.finds_stretches
    with Outputs([genome, model_path]) as outputs, ExitStack() as copies:
        paths = {name: getattr(wanted, name) for name in ("regions", "gff", "track", "plot")}
        streams = {name: outputs.open(path) for name, path in paths.items() if path}
        if wanted.gff:
            streams["gff"].write(tracks.GFF3_HEADER)
        batches = (
            _Genome(copies.enter_context(rereadable(genome))) if reads_twice else read_genome_batches(genome)
        )
        job = _ScanJob(
            Scanner.prepare(model, map(attrgetter("sequences"), batches), settings),
            wanted,
            streams,
        )
        for records in batches:
            job.scan(records)
            del records  # before the next chromosome is read
        if "plot" in streams:
            raise InputError(f"there is no sequence {job.plotted[0] or ''} to plot", genome)
    share = job.coding_bases / max(job.bases, 1)
    return f"{counted(job.regions, 'coding region')}, {job.coding_bases:,} of {job.bases:,} bp ({share:.1%})"
