"""Part the genetic codes that stop at the same codons, by the proteins that each would give."""

from collections.abc import Sequence

import numpy as np

from cdsift.core import dna
from cdsift.core.arrays import Bytes, Ints, rolling_codes
from cdsift.core.genetic_code import STANDARD, GeneticCode, codon_indices
from cdsift.genes.codon_tables import MITOCHONDRIAL_WORDS, standard_synonyms
from cdsift.genes.model import GeneModel

INVERTEBRATE, VERTEBRATE, MYCOPLASMA, GRACILIBACTERIA = map(GeneticCode.numbered, (5, 2, 4, 25))
_OTHER_MITOCHONDRIA = tuple(map(GeneticCode.numbered, (9, 4, 3, 13)))
"""Flatworms and echinoderms, moulds and protists, yeasts, and sea squirts."""
_MATCHES_IN_A_GENE = 12
_MOST_BASES = 300_000


def protein_words(codons: Bytes, code: GeneticCode) -> Ints:
    """Return the index, in MITOCHONDRIAL_WORDS, of the word of amino acids that starts at each codon."""
    alphabet = MITOCHONDRIAL_WORDS
    return rolling_codes(
        alphabet.letters[standard_synonyms(code)[codons]], alphabet.word_length, alphabet.bits
    )


def mitochondrial_code(letters: Bytes, model: GeneModel) -> GeneticCode:
    """Return the code under which a sequence holds the most words of known mitochondrial proteins."""
    strands = (letters, np.frombuffer(dna.reverse_complement(letters.tobytes()), np.uint8))
    codons = np.concatenate([codon_indices(own[first:_MOST_BASES]) for own in strands for first in range(3)])
    if len(codons) < MITOCHONDRIAL_WORDS.word_length:
        return INVERTEBRATE
    known = {
        code: np.isin(protein_words(codons, code), model.mitochondrial_words, kind="sort")
        for code in (INVERTEBRATE, *_OTHER_MITOCHONDRIA)
    }
    # Chance matches lie anywhere, so count only those in the open frames that have many.
    frames = np.cumsum(INVERTEBRATE.is_stop[codons])[: len(known[INVERTEBRATE])]
    in_gene = (np.bincount(frames, np.any(list(known.values()), axis=0)) >= _MATCHES_IN_A_GENE)[frames]
    matches = {code: int(is_known[in_gene].sum()) for code, is_known in known.items()}

    # Between its first match and its last, a vertebrate's gene has none of the codons that only vertebrates stop at.
    places = np.flatnonzero(known[INVERTEBRATE] & in_gene)
    stops_before = np.cumsum(VERTEBRATE.is_stop[codons])
    is_within = np.diff(frames[places]) == 0
    stops = np.diff(stops_before[places])[is_within].sum()
    if stops < model.settings.vertebrate_stop_share * np.diff(places)[is_within].sum():
        return VERTEBRATE
    best = max(_OTHER_MITOCHONDRIA, key=matches.__getitem__)
    is_better = matches[best] > (1 + model.settings.mitochondrial_code_margin) * matches[INVERTEBRATE]
    return best if is_better else INVERTEBRATE


def reads_glycine(coding_sequences: Sequence[bytes], model: GeneModel) -> bool:
    """Whether genes that were read by code 4 have the amino acids of real proteins only under code 25."""
    codons = codon_indices(np.frombuffer(b"".join(cds[:-3] for cds in coding_sequences), np.uint8))
    counts = np.bincount(codons, minlength=65)[:64]
    acids = np.array(list(STANDARD.amino_acids))
    shares = np.exp(model.tables["codon_usage"][0])

    def misfit(code: GeneticCode) -> float:
        """How far the shares of the two amino acids lie from the usual, as a log likelihood."""
        own = np.array(list(code.amino_acids))
        found = np.array([counts[own == acid].sum() for acid in "WG"]) + 0.5
        usual = np.array([shares[acids == acid].sum() for acid in "WG"])
        return float(found @ np.log(found / found.sum() * usual.sum() / usual))

    return misfit(MYCOPLASMA) - misfit(GRACILIBACTERIA) > model.settings.glycine_margin
