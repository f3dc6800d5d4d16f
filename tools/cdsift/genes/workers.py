"""Share a large assembly's turns among worker processes. The genes are the same as from one process.

Threads gain little on prokaryotic contigs, where much of the time goes to Python. Eukaryotes do well with threads,
and their chromosomes are large to copy, so they stay in the first process.
"""

import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain

from cdsift.core.dna import Sequences
from cdsift.core.parallel import Mailbox, worker_pool
from cdsift.formats.records import Records
from cdsift.genes import blocks
from cdsift.genes.finder import GeneFinder
from cdsift.genes.findings import FormattedGenes
from cdsift.genes.layout import canonical_strands
from cdsift.genes.model import bundled_gene_model
from cdsift.genes.settings import GeneFinderSettings
from cdsift.genes.spliced_fit import NotFittedError, SplicedFinder

_CAN_FORK = sys.platform == "linux" and hasattr(os, "memfd_create")
"""A worker that had to import everything again would lose most of the gain, and off Linux forking is not safe.
Some builds of Python, such as older ones from conda, lack what a Mailbox needs. All these use threads."""
ScanHere = Callable[[Records], FormattedGenes]


def _warm_up() -> None:
    bundled_gene_model()
    canonical_strands(Sequences.of([]))


def _scan_in_worker(
    mailbox: Mailbox, settings: GeneFinderSettings, spliced: SplicedFinder, formats: list[str]
) -> None:
    """Swap a turn for its result; or for None if it needs a fit, as an earlier turn may be about to make that."""
    try:
        scanned = GeneFinder(replace(settings, threads=1), spliced).scan_turn(mailbox.take())
        mailbox.put(FormattedGenes.of(scanned, formats))
    except NotFittedError:
        mailbox.put(None)


def _is_eukaryotic(result: FormattedGenes) -> bool:
    bases = result.findings.bases
    return 2 * sum(size for kind, size in bases.items() if kind.organism == "eukaryote") > bases.total()


class _Workers:
    """The turns that are being scanned elsewhere, in order."""

    def __init__(
        self, finder: GeneFinder, scan_here: ScanHere, formats: list[str], resources: ExitStack
    ) -> None:
        self._finder = finder
        self._scan_here = scan_here
        self._formats = formats
        threads = finder.settings.threads
        # One more than there are workers, so that none waits for its next turn.
        self._free = [resources.enter_context(Mailbox.opened()) for _ in range(threads + 1)]
        self._pool = resources.enter_context(worker_pool(threads, "fork"))
        self.pending: deque[tuple[Records, Mailbox, Future[None]]] = deque()
        # This forks them before any sequence is in memory, and one loads its code while the first block is read.
        self._pool.submit(_warm_up)

    def give(self, turn: Records) -> Iterator[FormattedGenes]:
        """Yield an earlier result first, if that is needed to make room."""
        if not self._free:
            yield self._oldest()
        mailbox = self._free.pop()
        mailbox.put(turn)
        finder = self._finder
        job = self._pool.submit(
            _scan_in_worker, mailbox, finder.settings, finder.spliced.frozen(), self._formats
        )
        self.pending.append((turn, mailbox, job))

    def finish(self) -> Iterator[FormattedGenes]:
        while self.pending:
            yield self._oldest()

    def _oldest(self) -> FormattedGenes:
        turn, mailbox, job = self.pending.popleft()
        job.result()
        self._free.append(mailbox)
        return mailbox.take() or self._scan_here(turn)


def scan_blocks(
    assembly: Iterable[Records], scan_here: ScanHere, finder: GeneFinder | None, formats: list[str]
) -> Generator[FormattedGenes, None, None]:
    """Yield the result of each turn of these blocks, in order.

    `scan_here` scans one in this process. Given the `finder` that it uses, workers may do so in its place.
    """
    with ExitStack() as resources:
        workers = None
        if finder and _CAN_FORK and finder.settings.threads > 1 and finder.settings.organism != "eukaryote":
            workers = _Workers(finder, scan_here, formats, resources)
        is_eukaryotic = False
        for block in assembly:
            turns = blocks.turns_of(block)
            for turn in turns:
                is_shared = not is_eukaryotic and len(turn.sequences.letters) < blocks.BLOCK_BASES
                if workers and is_shared and (len(turns) > 1 or workers.pending):
                    results: Iterator[FormattedGenes] = workers.give(turn)
                else:
                    results = chain(workers.finish() if workers else (), map(scan_here, [turn]))
                for result in results:
                    is_eukaryotic = _is_eukaryotic(result)
                    yield result
            del block, turns, turn, results  # before the next chromosome is read
        if workers:
            yield from workers.finish()
