"""Find the genes of an assembly: survey its contigs, and give each to the finder that suits it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from cdsift.calling.frameshifts.model import FrameshiftModel, bundled_frameshift_model
from cdsift.core.arrays import Ints, Mask
from cdsift.core.dna import Sequences
from cdsift.core.gene import Gene
from cdsift.formats.records import Records, says_circular
from cdsift.genes import fine_codes, masking
from cdsift.genes.blocks import turns_of
from cdsift.genes.findings import ScannedBlock, ScannedSequence
from cdsift.genes.model import GeneModel, bundled_gene_model
from cdsift.genes.noisy.finder import find_noisy_genes
from cdsift.genes.noisy.judging import CLEAN, NoiseJudge
from cdsift.genes.settings import GeneFinderSettings
from cdsift.genes.spliced_fit import SplicedFinder
from cdsift.genes.survey import KINDS, Kind, Survey, survey
from cdsift.genes.unspliced.finder import Contigs, find_unspliced_genes


def _allowed_kinds(settings: GeneFinderSettings) -> Mask:
    """Which of KINDS a contig may be. An assembly of either organism may hold a mitochondrion."""
    code = settings.genetic_code
    organisms = {"prokaryote", "eukaryote"} if settings.organism == "auto" else {str(settings.organism)}
    if code is None or code is fine_codes.MYCOPLASMA:
        organisms.add("mitochondrion")
    elif "Mitochondrial" in code.name:
        organisms = {"mitochondrion"}
    return np.array([kind.organism in organisms for kind in KINDS])


class GeneFinder:
    """Scans an assembly a block of contigs at a time. Contigs learn from the others of their turn."""

    def __init__(
        self,
        settings: GeneFinderSettings,
        spliced: SplicedFinder | None = None,
        model: GeneModel | None = None,
        frameshift_model: FrameshiftModel | None = None,
    ) -> None:
        """`spliced` may have been fitted to the genome already. If not, its first contigs fit it."""
        self.settings = settings
        self.spliced = spliced or SplicedFinder()
        self._model = model or bundled_gene_model()
        self._judge = NoiseJudge(settings, self._model, frameshift_model or bundled_frameshift_model())

    def fit(self, block: Records) -> None:
        """Fit the spliced finder as `scan` would, if this block is the first that is mostly a eukaryote's."""
        for records in turns_of(block):
            is_clean = self._judge.classes(records.sequences) == CLEAN
            if is_clean.any():
                clean = records.sequences[is_clean]
                self._spliced_for(clean, *self._survey(clean, self._marked_circular(records)[is_clean]))

    def scan(self, block: Records) -> Iterator[ScannedBlock]:
        """Yield the sequences of a block with their genes, in order, some thousands at a time."""
        return map(self.scan_turn, turns_of(block))

    @staticmethod
    def _marked_circular(records: Records) -> Mask:
        return np.array([says_circular(header) for header in records.headers])

    def _survey(self, sequences: Sequences, is_circular: Mask) -> tuple[Survey, Ints]:
        """Return the survey and each contig's genetic code."""
        settings = self.settings
        found = survey(
            sequences, is_circular, _allowed_kinds(settings), self._model, settings.adapt, settings.threads
        )
        if settings.genetic_code:
            numbers = np.full(len(sequences), settings.genetic_code.number)
        else:
            numbers = found.code_numbers
            rows = np.flatnonzero(found.is_organism("mitochondrion"))
            numbers[rows] = [
                fine_codes.mitochondrial_code(one, self._model).number for one in sequences[rows]
            ]
        return found, numbers

    def _spliced_for(self, sequences: Sequences, found: Survey, numbers: Ints) -> SplicedFinder:
        is_own = found.is_organism("eukaryote")
        if not (self.settings.adapt and is_own.any()):
            return self.spliced
        is_majority = bool(2 * sequences.lengths[is_own].sum() > sequences.lengths.sum())
        return self.spliced.fitted_to(sequences[is_own], numbers[is_own], is_majority, self.settings.threads)

    def scan_turn(self, records: Records) -> ScannedBlock:
        """Return the sequences of one of `turns_of` a block, with their genes."""
        sequences = records.sequences
        is_circular = self._marked_circular(records)
        classes = self._judge.classes(sequences)
        is_noisy = classes != CLEAN
        if not is_noisy.any():
            return ScannedBlock(self._scan_clean(records.ids, sequences, is_circular))
        names = np.array(records.ids, object)
        scanned = np.empty(len(names), object)
        scanned[is_noisy] = self._scan_noisy(
            names[is_noisy].tolist(), sequences[is_noisy], is_circular[is_noisy], classes[is_noisy]
        )
        if (is_clean := ~is_noisy).any():
            scanned[is_clean] = self._scan_clean(
                names[is_clean].tolist(), sequences[is_clean], is_circular[is_clean]
            )
        return ScannedBlock(scanned.tolist())

    def _scan_noisy(
        self, names: list[str], sequences: Sequences, is_circular: Mask, classes: Ints
    ) -> list[ScannedSequence]:
        is_circular = is_circular | self.settings.circular
        found = find_noisy_genes(
            sequences, classes, is_circular, self.settings, self._model, self._judge.model
        )
        numbers = found.code_numbers
        genes = self._finished(
            sequences, dict(enumerate(found.genes)), numbers, found.bins, np.ones(len(names), bool)
        )
        columns = (is_circular, numbers, found.indel_rates, found.substitution_rates)
        return [
            ScannedSequence(
                name,
                letters,
                genes[row],
                circular,
                kind=Kind("prokaryote", number),
                indel_rate=indels,
                substitution_rate=substitutions,
            )
            for row, (name, letters, circular, number, indels, substitutions) in enumerate(
                zip(names, sequences, *(column.tolist() for column in columns), strict=True)
            )
        ]

    def _scan_clean(self, names: list[str], sequences: Sequences, is_circular: Mask) -> list[ScannedSequence]:
        settings = self.settings
        found, numbers = self._survey(sequences, is_circular)
        is_spliced = found.is_organism("eukaryote")
        is_mitochondrial = found.is_organism("mitochondrion")
        # The eukaryotes' finder reads every sequence as linear.
        is_circular = (is_circular | settings.circular) & ~is_spliced

        rows = np.flatnonzero(~is_spliced)
        contigs = Contigs(
            sequences[rows], is_circular[rows], numbers[rows], is_mitochondrial[rows], found.bins[rows]
        )
        unspliced = find_unspliced_genes(contigs, self._model, settings.adapt, settings.threads)
        genes = dict(zip(rows.tolist(), unspliced, strict=True))
        rows = np.flatnonzero(is_spliced)
        finder = self._spliced_for(sequences, found, numbers)
        spliced = finder.find_genes(sequences[rows], numbers[rows], settings.threads)
        genes.update(zip(rows.tolist(), spliced, strict=True))

        genes = self._finished(sequences, genes, numbers, found.bins, ~is_mitochondrial)
        columns = zip(
            names, sequences, is_circular.tolist(), found.kinds.tolist(), numbers.tolist(), strict=True
        )
        return [
            ScannedSequence(name, letters, genes[row], circular, kind=Kind(KINDS[kind].organism, number))
            for row, (name, letters, circular, kind, number) in enumerate(columns)
        ]

    def _finished(
        self, sequences: Sequences, genes: dict[int, list[Gene]], numbers: Ints, bins: Ints, is_nuclear: Mask
    ) -> dict[int, list[Gene]]:
        """Return the genes without tandem repeats, on the strands wanted. Code 25 may replace 4, in `numbers` too."""
        settings = self.settings
        masking.drop_tandem_repeats(sequences, genes, self._model)
        if settings.genetic_code is None:
            rows = np.flatnonzero((numbers == fine_codes.MYCOPLASMA.number) & is_nuclear)
            for members in _grouped(rows, bins[rows] if settings.adapt else rows):
                self._choose_between_4_and_25(sequences, members, genes, numbers)
        if settings.strand == "forward":
            return {row: [gene for gene in own if gene.strand == "+"] for row, own in genes.items()}
        return genes

    def _choose_between_4_and_25(
        self, sequences: Sequences, rows: list[int], genes: dict[int, list[Gene]], numbers: Ints
    ) -> None:
        coding = [
            gene.cds(letters)
            for row, letters in zip(rows, sequences[np.array(rows)], strict=True)
            for gene in genes[row]
        ]
        if fine_codes.reads_glycine(coding, self._model):
            code = fine_codes.GRACILIBACTERIA
            numbers[rows] = code.number
            for row in rows:
                genes[row] = [replace(gene, genetic_code=code) for gene in genes[row]]


def _grouped(rows: Ints, keys: Ints) -> Iterable[list[int]]:
    groups = defaultdict(list)
    for row, key in zip(rows.tolist(), keys.tolist(), strict=True):
        groups[key].append(row)
    return groups.values()
