"""The finder of eukaryotic genes, fitted once to an assembly and then applied to all of it."""

from typing import TYPE_CHECKING

import numpy as np

from cdsift.core.arrays import Ints, expand
from cdsift.core.dna import Sequences
from cdsift.core.errors import InputError
from cdsift.core.gene import Gene
from cdsift.core.genetic_code import GeneticCode
from cdsift.formats.inputs import PathLike
from cdsift.formats.model_file import format_document, parse_document
from cdsift.genes.layout import canonical_strands

if TYPE_CHECKING:
    from cdsift.genes.eukaryotes import GenomeFit
    from cdsift.genes.eukaryotes.sites import Sites

_SAMPLE_BASES = 4_000_000
_PIECE_BASES = 200_000
_MOST_WHOLE_BASES = 8_000_000
"""A genome up to this size is its own sample, so that the network reads it only once."""
_KIND = "genome-fit"


def _sample(sequences: Sequences) -> Sequences:
    """Pieces from all over the sequences, the same whichever strand of each is given."""
    counts = -(-sequences.lengths // _PIECE_BASES)
    rows, rank = expand(counts)
    lengths = sequences.lengths[rows]
    starts = lengths * rank // counts[rows]
    ends = lengths * (rank + 1) // counts[rows]
    is_reversed = canonical_strands(sequences)[rows]
    offsets = sequences.starts[rows] + np.where(is_reversed, lengths - ends, starts)
    pieces = Sequences(sequences.letters, offsets, offsets + ends - starts, sequences.is_lower)
    wanted = len(pieces) * _SAMPLE_BASES // int(pieces.lengths.sum())
    return pieces[(2 * np.arange(wanted) + 1) * len(pieces) // (2 * wanted)]


class NotFittedError(Exception):
    """A finder that may not fit itself has met a eukaryote."""


class SplicedFinder:
    """It imports the eukaryotes' finder only when there is one to scan, as that loads ONNX Runtime."""

    def __init__(self, fits: "dict[int, GenomeFit] | None" = None, may_fit: bool = True) -> None:
        self._may_fit = may_fit
        self._fits = fits or {}
        """By genetic code. Contigs of any other code are scanned with no fit."""
        self._already_read: tuple[Sequences, list[Sites]] | None = None

    @property
    def is_fitted(self) -> bool:
        return bool(self._fits)

    def frozen(self) -> "SplicedFinder":
        """Return a copy that raises NotFittedError where this one would fit itself."""
        return SplicedFinder(dict(self._fits), may_fit=False)

    def fitted_to(
        self, sequences: Sequences, code_numbers: Ints, is_majority: bool, threads: int
    ) -> "SplicedFinder":
        """Return a finder for the eukaryotic contigs of a turn.

        Where they are its majority, they are the assembly's own organism: the first such turn fits this finder for
        good. Others are a contaminant or one member of a community, and get a fit of their own.
        """
        number = int(np.bincount(code_numbers, sequences.lengths + 1).argmax())
        if is_majority and number in self._fits:
            return self
        finder = self if is_majority and not self.is_fitted else SplicedFinder()
        finder._fit(sequences, code_numbers, number, threads)
        return finder

    def _fit(self, sequences: Sequences, code_numbers: Ints, number: int, threads: int) -> None:
        if not self._may_fit:
            raise NotFittedError
        from cdsift.genes.eukaryotes import fit_to_sites, read_sample

        code = GeneticCode.numbered(number)
        own = sequences[code_numbers == number]
        is_whole = own.lengths.sum() <= _MOST_WHOLE_BASES
        strands = read_sample(own if is_whole else _sample(own), code, threads)
        self._fits[number] = fit_to_sites(strands, code, threads=threads)
        self._already_read = (own, strands) if is_whole else None

    def _take_sites(self, sequences: Sequences) -> "list[Sites] | None":
        """Those that the fit has read, if they are of these very sequences."""
        if not self._already_read:
            return None
        read, strands = self._already_read
        if read.letters is not sequences.letters or not np.array_equal(
            (read.starts, read.ends), (sequences.starts, sequences.ends)
        ):
            return None
        self._already_read = None
        return strands

    def find_genes(self, sequences: Sequences, code_numbers: Ints, threads: int) -> list[list[Gene]]:
        """Return each sequence's genes."""
        genes: dict[int, list[Gene]] = {}
        for number in np.unique(code_numbers).tolist():
            from cdsift.genes.eukaryotes import GenomeFit, find_spliced_genes, genes_from_sites

            rows = np.flatnonzero(code_numbers == number)
            fit = self._fits.get(number) or GenomeFit.unfitted()
            code = GeneticCode.numbered(number)
            if strands := self._take_sites(sequences[rows]):
                found = genes_from_sites(strands, code, fit)
            else:
                found = find_spliced_genes(sequences[rows], sequences.is_lower, code, fit, threads)
            genes.update(zip(rows.tolist(), found, strict=True))
        return [genes[row] for row in range(len(sequences))]

    def format(self) -> bytes:
        """Return the fit as JSON, from which `read` gives exactly the same genes."""
        return format_document(
            {"kind": _KIND, "fits": {str(code): fit.to_document() for code, fit in self._fits.items()}}
        )

    @classmethod
    def read(cls, path: PathLike) -> "SplicedFinder":
        """Raises InputError if the file is damaged or of another kind."""
        from cdsift.genes.eukaryotes import GenomeFit

        document = parse_document(path)
        if document.get("kind") != _KIND:
            raise InputError("this is not a fit, as coding-scan --write-fit writes one", path)
        try:
            return cls(
                {int(number): GenomeFit.from_document(fit) for number, fit in document["fits"].items()}
            )
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise InputError(f"the fit is damaged: {error}", path) from error
