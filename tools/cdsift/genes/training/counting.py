"""Count the tables that hold for any genome."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from cdsift.core import dna
from cdsift.core.arrays import Bytes, Floats, Ints, rolling_codes
from cdsift.core.genetic_code import CODONS, STANDARD, codon_indices
from cdsift.genes.codon_tables import (
    CODON_PAIRS,
    GC_LEVELS,
    MITOCHONDRIAL_WORDS,
    PROTEIN_ALPHABETS,
    Alphabet,
    gc_levels,
    standard_synonyms,
)
from cdsift.genes.fine_codes import INVERTEBRATE, protein_words
from cdsift.genes.layout import Cuts, Layout
from cdsift.genes.layout_kernels import BLOCK, RNA_WORD
from cdsift.genes.model import GeneSettings
from cdsift.genes.training.genomes import Contig, Genome, sequences_of
from cdsift.genes.unspliced.start_kernels import PAIRING_LEVELS

_CODING, _WRONG_FRAME, _SPACER, _UNUSED = range(4)
_SHINE_DALGARNO = "AAGGAGGT"
_MOST_BASES = 1_500_000
"""A larger genome counts for no more, or a few would set the tables."""
_ACIDS = np.unique(list(STANDARD.amino_acids), return_inverse=True)[1]


def _triplet_classes(contig: Contig, size: int, offset: int) -> Bytes:
    """For each position of the contig's layout, the part that the triplet there plays."""
    classes = np.full(size, _SPACER, np.uint8)
    length = len(contig.letters)
    for spans, kind in (
        (contig.doubtful + contig.ribosomal_rna, _UNUSED),
        ([segment for gene in contig.genes for segment in gene.segments], _WRONG_FRAME),
    ):
        for start, end in spans:
            classes[offset + start - 3 : offset + min(end, length)] = kind
            classes[size - offset - min(end, length) - 3 : size - offset - start] = kind
    for gene in contig.genes:
        for (start, end), phase in zip(gene.segments, gene.phases(), strict=True):
            if end <= length:
                first = offset + start if gene.strand == "+" else size - offset - end
                classes[first + phase + 3 : first + end - start - 8 : 3] = _CODING
    return classes


def _pair_counts(genome: Genome, settings: GeneSettings) -> Floats:
    """By class of triplet, GC level and pair of standard codons."""
    counts = np.zeros((_UNUSED + 1) * len(GC_LEVELS) * CODON_PAIRS)
    cells = []
    for contig in genome.contigs:
        zero, length = np.zeros(1, np.int64), np.array([len(contig.letters)])
        cuts = Cuts(zero, zero, length, zero, length)
        layout = Layout.of(sequences_of([contig]), zero > 0, cuts, settings.shortest_gap)
        classes = _triplet_classes(contig, layout.size, int(layout.offsets[0]))[:-3]
        classes[(layout.triplets[:-3] | layout.triplets[3:]) >= len(CODONS)] = _UNUSED
        levels = gc_levels(layout.local_gc(settings.gc_reach)).astype(np.int32).repeat(BLOCK)[:-3]
        codons = standard_synonyms(contig.code)[layout.triplets].astype(np.int32)
        cells.append(
            (levels + np.int32(len(GC_LEVELS)) * classes) * CODON_PAIRS + (codons[:-3] << 6 | codons[3:])
        )
    counts += np.bincount(np.concatenate(cells), minlength=len(counts))
    by_class = counts.reshape(_UNUSED + 1, len(GC_LEVELS), 64, 64)[:_UNUSED]
    return by_class * min(1, _MOST_BASES / (3 * by_class[_CODING].sum() + 1))


def _next_codon_logs(counts: Floats) -> Floats:
    """By GC level: the log chance of each codon after each other. Thin levels borrow from their neighbours."""
    steps = np.abs(np.subtract.outer(np.arange(len(GC_LEVELS)), np.arange(len(GC_LEVELS))))
    near = np.tensordot(0.25 ** (steps**1.5), counts, 1)
    singles = near.sum(axis=1, keepdims=True) + 0.01
    singles /= singles.sum(axis=2, keepdims=True)
    pooled = counts.sum(axis=0) + 20
    links = pooled * pooled.sum() / np.outer(pooled.sum(axis=1), pooled.sum(axis=0))
    expected = singles * links
    smoothed = near + 500 * expected / expected.sum(axis=2, keepdims=True)
    return np.log(smoothed / smoothed.sum(axis=2, keepdims=True)).reshape(len(GC_LEVELS), -1)


def _leanings(ours: Floats, theirs: Floats) -> tuple[Floats, Floats]:
    """By GC level and codon: how much commoner it is in our genes than in theirs, and the same for its amino acid."""
    steps = np.abs(np.subtract.outer(np.arange(len(GC_LEVELS)), np.arange(len(GC_LEVELS))))
    same_acid = _ACIDS[:, None] == _ACIDS
    shares = []
    for counts in (ours, theirs):
        near = 0.4**steps @ counts[_CODING].sum(axis=1)
        shares.append(near / near.sum(axis=1, keepdims=True) + 5e-4)
    return np.log(shares[0] / shares[1]), np.log((shares[0] @ same_acid) / (shares[1] @ same_acid))


def _coding_codons(contigs: Iterable[Contig]) -> list[Bytes]:
    """Each gene's codons as standard synonyms, without its first and last."""
    return [
        standard_synonyms(contig.code)[codon_indices(np.frombuffer(gene.cds(contig.letters), np.uint8))][1:-1]
        for contig in contigs
        for gene in contig.genes
    ]


def _mitochondrial_odds(genomes: Sequence[Genome]) -> Floats:
    """Mitochondria share their amino acids but not their codons, so these are scored against chance alone."""
    counts = np.zeros((_ACIDS.max() + 1,) * 2)
    for members in _by_group(genomes).values():
        acids = _ACIDS[
            np.concatenate(_coding_codons(contig for genome in members for contig in genome.contigs))
        ]
        np.add.at(counts, (acids[:-1], acids[1:]), min(1, 8000 / len(acids)))
    singles = (counts.sum(axis=0) + 0.01) / counts.sum()
    following = (counts + 300 * singles) / (counts.sum(axis=1, keepdims=True) + 300)

    def by_chance(gc: float) -> Floats:
        chances = [np.prod([gc if base in "CG" else 1 - gc for base in codon]) / 8 for codon in CODONS]
        return np.bincount(_ACIDS[standard_synonyms(INVERTEBRATE)[:64]], chances).astype(float)

    tables = []
    for gc in GC_LEVELS:
        tilted = following * np.sqrt(by_chance(gc) / by_chance(0.33))  # proteins follow GC content half way
        tables.append(
            np.log(tilted / tilted.sum(axis=1, keepdims=True) / by_chance(gc))[np.ix_(_ACIDS, _ACIDS)]
        )
    return np.reshape(tables, (len(GC_LEVELS), CODON_PAIRS))


def _last_letter_gains(counts: Floats, alphabet: Alphabet) -> Floats:
    """How much likelier a word's last letter is after the others than anywhere. Rare words lean on their endings."""
    letters = 1 << alphabet.bits
    shares = np.full((1, letters), 1 / letters)
    for earlier in range(alphabet.word_length):
        endings = counts.reshape(-1, letters**earlier, letters).sum(axis=0)
        smoothed = endings + 40 * letters * np.tile(shares, (len(endings) // len(shares), 1))
        shares = smoothed / smoothed.sum(axis=1, keepdims=True)
        if not earlier:
            anywhere = shares
    return np.log(shares / anywhere).ravel()


def _protein_tables(genomes: Sequence[Genome]) -> dict[str, Floats]:
    """Words of true proteins, against those of the same genes read in the wrong frames."""
    counts = {name: np.zeros((2, alphabet.size)) for name, alphabet in PROTEIN_ALPHABETS.items()}
    usage = np.zeros(64)
    for genome in genomes:
        true = np.concatenate(_coding_codons(genome.contigs))
        text = np.frombuffer("".join(CODONS).encode(), np.uint8).reshape(-1, 3)[true].ravel()
        opposite = np.frombuffer(dna.reverse_complement(text.tobytes()), np.uint8)
        shifted = [
            own[first:] for own, first in ((text, 1), (text, 2), (opposite, 0), (opposite, 1), (opposite, 2))
        ]
        wrong = np.concatenate([codon_indices(own) for own in shifted])
        weight = min(1, _MOST_BASES / len(text))
        usage += weight * np.bincount(true, minlength=64)
        for name, alphabet in PROTEIN_ALPHABETS.items():
            for side, codons in enumerate((true, wrong[~STANDARD.is_stop[wrong]])):
                words = rolling_codes(alphabet.letters[codons], alphabet.word_length, alphabet.bits)
                counts[name][side] += weight * np.bincount(words, minlength=alphabet.size)
    tables = {
        name: (_last_letter_gains(counts[name][0], alphabet) - _last_letter_gains(counts[name][1], alphabet))[
            None
        ]
        for name, alphabet in PROTEIN_ALPHABETS.items()
    }
    return tables | {"codon_usage": np.log((usage + 1) / usage.sum())[None]}


def ribosome_pairings() -> Floats:
    """For each word of eight bases, a level that rises with its best run of matches to the Shine-Dalgarno sequence."""
    words = np.arange(4 ** len(_SHINE_DALGARNO))
    run = best = np.zeros(len(words))
    for place, wanted in enumerate(_SHINE_DALGARNO):
        # G pairs with C more strongly than A with U, and weakly with U.
        gains = [
            (3 if base == "G" else 2) if base == wanted else 0 if wanted + base == "AG" else -4
            for base in dna.BASES
        ]
        run = np.maximum(run + np.take(gains, words >> 2 * (len(_SHINE_DALGARNO) - 1 - place) & 3), 0)
        best = np.maximum(best, run)
    return (best - 6).clip(0, PAIRING_LEVELS - 1)


def _by_group(genomes: Iterable[Genome]) -> dict[str, list[Genome]]:
    groups = defaultdict(list)
    for genome in genomes:
        groups[genome.group].append(genome)
    return groups


def count_tables(genomes: Sequence[Genome], settings: GeneSettings) -> dict[str, Floats]:
    """Return the tables of codon pairs and amino-acid words, by name."""
    prokaryotes, eukaryotes, mitochondria = (
        [genome for genome in genomes if genome.organism == organism]
        for organism in ("prokaryote", "eukaryote", "mitochondrion")
    )
    counts, eukaryotic_counts = (
        np.sum([_pair_counts(genome, settings) for genome in own], axis=0)
        for own in (prokaryotes, eukaryotes)
    )
    eukaryotic_codons, eukaryotic_acids = _leanings(eukaryotic_counts, counts)

    def odds(own: Floats, wrong_frames: float, spacers: float) -> Floats:
        against = wrong_frames * own[_WRONG_FRAME] + spacers * own[_SPACER]
        return _next_codon_logs(own[_CODING]) - _next_codon_logs(against)

    mitochondrial = _mitochondrial_odds(mitochondria)
    tables = {
        "against_spacers": np.vstack((odds(counts, 0, 1), mitochondrial)),
        "against_wrong_frames": np.vstack((odds(counts, 1, 0), mitochondrial)),
        "first_look": np.vstack((odds(counts, 1, 3), mitochondrial)),
        "eukaryotic_codons": eukaryotic_codons - eukaryotic_acids,
        "eukaryotic_amino_acids": eukaryotic_acids,
        **_protein_tables(prokaryotes),
    }
    rounded = {
        name: table.clip(-8, 8).astype(np.float16).astype(np.float32) for name, table in tables.items()
    }
    return rounded | {"ribosome_pairings": ribosome_pairings()}


def ribosomal_words(genomes: Sequence[Genome]) -> Ints:
    """Return the words that the ribosomal RNA of two groups or more has, on both strands."""
    by_group = []
    for members in _by_group(genomes).values():
        genes = [
            one.letters[slice(*span)].tobytes()
            for each in members
            for one in each.contigs
            for span in one.ribosomal_rna
        ]
        text = b"N".join(genes) + b"N" * RNA_WORD
        bases = dna.encode(np.frombuffer(text + dna.reverse_complement(text), np.uint8))
        is_known = rolling_codes(bases == dna.UNKNOWN, RNA_WORD, 0) == 0
        # A word that is nearly all A and T turns up in any genome that is poor in GC.
        is_varied = np.convolve((bases == 1) | (bases == 2), np.ones(RNA_WORD), "valid") >= 4
        by_group.append(np.unique(rolling_codes(bases & 3, RNA_WORD, 2)[is_known & is_varied]))
    return _shared(by_group)


def mitochondrial_words(genomes: Sequence[Genome]) -> Ints:
    """Return the words of amino acids that the proteins of two groups of mitochondria or more have."""
    by_group = [
        np.unique(
            protein_words(np.concatenate(_coding_codons(c for one in members for c in one.contigs)), STANDARD)
        )
        for members in _by_group(genomes).values()
    ]
    words = _shared(by_group)
    alphabet = MITOCHONDRIAL_WORDS
    letters = np.sort(
        words[:, None] >> alphabet.bits * np.arange(alphabet.word_length) & (1 << alphabet.bits) - 1
    )
    # Words of a few amino acids, such as FFLFF, turn up in any DNA that is rich in T.
    return words[(np.diff(letters) > 0).sum(axis=1) >= 3]


def _shared(words_by_group: Sequence[Ints]) -> Ints:
    words, groups = np.unique(np.concatenate(words_by_group), return_counts=True)
    return words[groups >= 2].astype(np.int64)
