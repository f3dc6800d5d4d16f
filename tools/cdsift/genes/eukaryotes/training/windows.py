"""Draw training windows, and vary them so that a few genomes stand for many."""

from dataclasses import dataclass

import numpy as np

from cdsift.core import dna
from cdsift.core.arrays import Ints, Mask, true_runs
from cdsift.core.genetic_code import CODONS, STANDARD, UNKNOWN_CODON, GeneticCode
from cdsift.genes.eukaryotes import alphabet
from cdsift.genes.eukaryotes.training.corpus import Corpus, Source
from cdsift.genes.eukaryotes.training.labels import IGNORED, NO_SITE, LabelledStrand

_CODON_BASES = np.array([[dna.BASES.index(base) for base in codon] for codon in CODONS], np.uint8)
_CODON_GC = np.array([codon.count("G") + codon.count("C") for codon in CODONS])


@dataclass(frozen=True)
class WindowSettings:
    """Each `_share` is the chance that a window gets that treatment."""

    length: int = 3072
    count: int = 12
    on_site_share: float = 0.45
    code_shares: tuple[tuple[int, float], ...] = ((1, 0.9), (6, 0.08), (10, 0.02))
    """The genetic codes that a whole batch is recoded to."""
    other_codons_share: float = 0.35
    other_protein_share: float = 0.4
    """Of the windows that get other codons."""
    gc_tilt: float = 1.2
    codon_noise: float = 0.5
    most_mutations: float = 0.15
    short_introns_share: float = 0.04
    short_introns: tuple[int, int] = (19, 45)
    kept_after_site: int = 7
    kept_before_site: int = 32
    """Non-coding bases this near a site are not mutated."""
    gap_share: float = 0.12
    longest_gap: int = 1000


def draw_batch(
    corpus: Corpus, settings: WindowSettings, random: np.random.Generator
) -> tuple[GeneticCode, LabelledStrand]:
    """Return a genetic code, and windows that follow it, end to end."""
    numbers, shares = zip(*settings.code_shares, strict=True)
    code = GeneticCode.numbered(int(random.choice(numbers, p=shares)))
    weights = np.array([source.weight for source in corpus.sources])
    chosen = random.choice(len(weights), settings.count, p=weights / weights.sum())
    windows = [_Window(corpus, corpus.sources[index], settings, random).varied(code) for index in chosen]
    return code, LabelledStrand.joined(windows)


class _Window:
    def __init__(
        self, corpus: Corpus, source: Source, settings: WindowSettings, random: np.random.Generator
    ) -> None:
        self.corpus = corpus
        self.source = source
        self.settings = settings
        self.random = random
        whole = source.strand
        start = random.integers(len(whole))
        if len(whole.site_positions) and random.random() < settings.on_site_share:
            start = random.choice(whole.site_positions) - random.integers(settings.length)
        self.strand = self._cut(max(min(int(start), len(whole) - 4 * settings.length), 0))

    def _cut(self, start: int) -> LabelledStrand:
        length = self.settings.length
        if self.random.random() < self.settings.short_introns_share:
            longer = self.source.strand[start : start + 4 * length]
            is_kept = np.ones(len(longer), bool)
            typical = self.random.integers(*self.settings.short_introns)
            for donor, acceptor in zip(*true_runs(longer.regions == alphabet.INTRON), strict=True):
                tail = typical + self.random.integers(4) - self.settings.kept_after_site
                is_kept[donor + self.settings.kept_after_site : max(acceptor - tail, 0)] = False
            if is_kept.sum() >= length:
                return longer[is_kept][:length]
        return self.source.strand[start : start + length]

    def varied(self, code: GeneticCode) -> LabelledStrand:
        settings = self.settings
        random = self.random
        gets_other_codons = random.random() < settings.other_codons_share
        tilt = random.uniform(-settings.gc_tilt, settings.gc_tilt) if gets_other_codons else 0.0
        if gets_other_codons or code != STANDARD:
            self._recode(code, tilt, random.uniform(0.3, 1) if gets_other_codons else 0.0)
        if gets_other_codons or self.source.is_repeats:
            self._mutate(tilt)
        if random.random() < settings.gap_share:
            # A contig is padded with N, so half the gaps are at the end.
            end = settings.length if random.random() < 0.5 else random.integers(settings.length)
            gap = slice(max(end - int(settings.longest_gap ** random.random()), 0), end)
            self.strand.bases[gap] = dna.UNKNOWN
            self.strand.regions[gap] = IGNORED
        return self.strand

    def _is_near_site(self, before: int, after: int) -> Mask:
        is_near = np.zeros(len(self.strand), bool)
        for site in np.flatnonzero((self.strand.sites != NO_SITE) & (self.strand.sites != IGNORED)):
            is_near[max(site - before, 0) : site + after] = True
        return is_near

    def _recode(self, code: GeneticCode, tilt: float, share: float) -> None:
        """Redraw this share of the codons, and all those of the amino acids that `code` writes otherwise."""
        regions = self.strand.regions
        triplets = alphabet.triplets_of(self.strand.bases)
        is_whole = (regions[:-2] == alphabet.CODING) & (regions[2:] == alphabet.CODING + 2)
        positions = np.flatnonzero(is_whole & (triplets[:-2] != UNKNOWN_CODON))
        old_meanings = alphabet.amino_acid_indices(STANDARD)
        new_meanings = alphabet.amino_acid_indices(code)
        amino_acids = old_meanings[triplets[positions]]
        is_free = ~self._is_near_site(5, 3)[positions]
        is_redrawn = is_free & (self.random.random(len(positions)) < share)
        if share and self.random.random() < self.settings.other_protein_share:
            first = self.random.integers(len(self.corpus.proteins) - len(positions))
            amino_acids[is_free] = self.corpus.proteins[first : first + len(positions)][is_free]
            is_redrawn = is_free
        is_redrawn |= is_free & np.isin(amino_acids, new_meanings[new_meanings != old_meanings])
        is_redrawn |= new_meanings[triplets[positions]] != amino_acids
        codons = self._draw_codons(amino_acids[is_redrawn], new_meanings[:-1], old_meanings[:-1], tilt)
        self.strand.bases[positions[is_redrawn, None] + np.arange(3)] = _CODON_BASES[codons]

    def _draw_codons(self, amino_acids: Ints, meanings: Ints, old_meanings: Ints, tilt: float) -> Ints:
        counts = self.source.codon_counts
        # A former stop codon is used about as much as any other.
        usage = np.where(meanings == old_meanings, counts, counts.mean())
        usage = usage * np.exp(
            tilt * _CODON_GC + self.random.normal(0, self.settings.codon_noise, len(usage))
        )
        totals = np.cumsum((np.arange(alphabet.AMINO_ACID_COUNT)[:, None] == meanings) * usage, axis=1)[
            amino_acids
        ]
        return (totals > self.random.random((len(totals), 1)) * totals[:, -1:]).argmax(axis=1)

    def _mutate(self, tilt: float) -> None:
        rate = self.random.uniform(0, self.settings.most_mutations)
        regions = self.strand.regions
        is_free = (regions == alphabet.INTERGENIC) | (regions == alphabet.INTRON)
        is_free &= ~self._is_near_site(self.settings.kept_before_site, self.settings.kept_after_site)
        positions = np.flatnonzero(is_free & (self.random.random(len(regions)) < rate))
        shares = np.exp(2 * tilt * np.array([base in "GC" for base in dna.BASES]))
        self.strand.bases[positions] = self.random.choice(
            len(shares), len(positions), p=shares / shares.sum()
        )
