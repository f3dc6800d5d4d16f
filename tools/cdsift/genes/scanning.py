"""coding-scan: from a genome's file to the files of its genes."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from cdsift.core.errors import UsageError
from cdsift.core.wording import counted
from cdsift.formats import genes as gene_files
from cdsift.formats import tracks
from cdsift.formats.inputs import PathLike, rereadable
from cdsift.formats.outputs import Outputs
from cdsift.formats.records import Records
from cdsift.formats.sequences import read_genome_batches
from cdsift.genes.blocks import blocks_of
from cdsift.genes.finder import GeneFinder
from cdsift.genes.findings import GENE_FORMATS, Findings, FormattedGenes
from cdsift.genes.locus import LocusPlot
from cdsift.genes.regions import Regions
from cdsift.genes.settings import GeneFinderSettings
from cdsift.genes.spliced_fit import SplicedFinder
from cdsift.genes.windows import WindowScanner
from cdsift.genes.workers import scan_blocks
from cdsift.models.registry import bundled_model, load_model


@dataclass(frozen=True)
class ScanFiles:
    """What a scan writes. Any one is enough."""

    gff: PathLike | None = None
    regions: PathLike | None = None
    proteins: PathLike | None = None
    cds: PathLike | None = None
    track: PathLike | None = None
    plot: PathLike | None = None
    fit: PathLike | None = None


@dataclass(frozen=True)
class ScanJob:
    genome: PathLike
    outputs: ScanFiles
    settings: GeneFinderSettings = GeneFinderSettings()
    fit: PathLike | None = None
    """From an earlier scan of the same genome."""
    model: PathLike | None = None
    """With one, the scan is by sliding windows, and gives regions in place of genes."""
    window: int | None = None
    step: int | None = None
    locus: str | None = None
    """For the plot: NAME or NAME:START-END. By default, the start of the first sequence."""
    annotation: PathLike | None = None
    """Its genes are drawn in the plot too."""

    def __post_init__(self) -> None:
        outputs = self.outputs
        if not any(vars(outputs).values()):
            raise UsageError("name a file to write, as with -o genes.gff3 or --proteins proteins.faa")
        if (self.locus or self.annotation) and not outputs.plot:
            raise UsageError("--locus and --annotation need --plot")
        if (self.fit or outputs.fit) and not self.settings.adapt:
            raise UsageError("--no-adapt uses no fit; drop it, or --fit and --write-fit")
        settings = self.settings
        for_genes = (
            outputs.proteins,
            outputs.cds,
            outputs.fit,
            self.fit,
            settings.genetic_code,
            settings.circular,
        )
        if self.model and (any(for_genes) or settings.organism != "auto"):
            raise UsageError(
                "--model scans by sliding windows, which find no genes; drop it to use --proteins, --cds, --organism, "
                "--genetic-code, --circular or a fit"
            )


def _write_track(stream: BinaryIO, names: list[str], cells: Regions) -> None:
    cells = cells[~np.isnan(cells.scores)]
    rows = [names[row] for row in cells.rows.tolist()]
    stream.write(tracks.format_bedgraph(rows, cells.starts, cells.ends, cells.scores))


def _write_regions(
    batches: Iterable[Records], scanner: WindowScanner, streams: dict[str, BinaryIO], plot: LocusPlot | None
) -> str:
    count = coding_bases = bases = 0
    for records in batches:
        names = records.ids
        parts = []
        for regions, cells in scanner.scan(records.sequences):
            parts.append(regions)
            if "track" in streams:
                _write_track(streams["track"], names, cells)
        found = Regions.joined(parts)
        ids = [f"coding_{count + number + 1}" for number in range(len(found))]
        columns = (
            [names[row] for row in found.rows.tolist()],
            found.starts,
            found.ends,
            ids,
            found.scores,
            found.strands,
        )
        for name, format_regions in (("regions", tracks.format_bed), ("gff", tracks.format_gff3)):
            if name in streams:
                streams[name].write(format_regions(*columns))
        if plot and plot.name in names:
            row = names.index(plot.name)
            (letters,) = records.sequences[row : row + 1]
            streams["plot"].write(plot.draw(letters, found[found.rows == row], scanner))
        count += len(found)
        coding_bases += int((found.ends - found.starts).sum())
        bases += int(records.sequences.lengths.sum())
        del records  # before the next chromosome is read
    return f"{counted(count, 'coding region')}, {coding_bases:,} of {bases:,} bp ({coding_bases / max(bases, 1):.1%})"


def _write_genes(
    blocks: Iterator[Records],
    finder: GeneFinder,
    scanner: WindowScanner | None,
    streams: dict[str, BinaryIO],
    plot: LocusPlot | None,
) -> str:
    formats = [name for name in GENE_FORMATS if name in streams]

    def scan_here(turn: Records) -> FormattedGenes:
        scanned = finder.scan_turn(turn)
        if plot and scanner and (shown := [one for one in scanned.sequences if one.name == plot.name]):
            streams["plot"].write(plot.draw(shown[0].letters, shown[0].genes, scanner))
        if scanner and "track" in streams:
            names = turn.ids
            for _, cells in scanner.scan(turn.sequences, smoothed=False):
                _write_track(streams["track"], names, cells)
        return FormattedGenes.of(scanned, formats)

    findings = Findings()
    with closing(scan_blocks(blocks, scan_here, None if scanner else finder, formats)) as results:
        for result in results:
            findings += result.findings
            for name, text in result.texts.items():
                streams[name].write(text)
    return str(findings)


def _fit_only(blocks: Iterator[Records], finder: GeneFinder) -> str:
    for block in blocks:
        finder.fit(block)
        if finder.spliced.is_fitted:
            return "fitted to a eukaryote"
    return "no part of it is mostly a eukaryote's, so each block of contigs will fit itself"


def write_scan(job: ScanJob) -> str:
    """Scan a genome, write the job's files, and return a summary.

    Raises InputError if a file cannot be read or the locus is not in the genome, and UsageError for a bad window.
    """
    settings = job.settings
    scanner = None
    if job.model or job.outputs.track or job.outputs.plot:
        model = load_model(job.model) if job.model else bundled_model()
        scanner = WindowScanner.of(model, job.window, job.step, settings.strand, settings.threads)
    with Outputs([job.genome, job.model, job.fit, job.annotation]) as outputs, ExitStack() as copies:
        streams = {name: outputs.open(path) for name, path in vars(job.outputs).items() if path}
        genome = job.genome
        plot = None
        if job.outputs.plot:
            genome = copies.enter_context(rereadable(genome))
            plot = LocusPlot.checked(job.outputs.plot, job.locus, genome, job.annotation)
        if "gff" in streams:
            streams["gff"].write(gene_files.GFF3_HEADER)
        if job.model and scanner:
            return _write_regions(read_genome_batches(genome), scanner, streams, plot)

        blocks = blocks_of(read_genome_batches(genome, keep_case=True))
        finder = GeneFinder(settings, SplicedFinder.read(job.fit) if job.fit else None)
        if streams.keys() == {"fit"}:
            summary = _fit_only(blocks, finder)
        else:
            summary = _write_genes(blocks, finder, scanner, streams, plot)
        if "fit" in streams:
            streams["fit"].write(finder.spliced.format())
    return summary
