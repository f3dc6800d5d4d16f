"""Weigh the evidence at a strand's sites, chain the best into genes, and say how sure each gene is."""

from dataclasses import dataclass

import numpy as np

from cdsift.core.arrays import Floats, Ints, Mask
from cdsift.core.genetic_code import GeneticCode
from cdsift.genes.eukaryotes import alphabet, path_kernels
from cdsift.genes.eukaryotes import site_kernels as columns
from cdsift.genes.eukaryotes.genome_fit import GenomeFit, usual_intron_lengths
from cdsift.genes.eukaryotes.model import Settings
from cdsift.genes.eukaryotes.sites import Sites

_OPENS_GENE = np.isin(
    range(len(alphabet.KIND_NAMES)), (alphabet.START, alphabet.EXON_ENTRY, alphabet.INTRON_ENTRY)
)


@dataclass(frozen=True)
class Calls:
    """The genes of one strand, in its own coordinates. Each array has an entry for each exon, or for each gene."""

    openers: Ints
    closers: Ints
    """The rows of each exon's two sites."""
    starts: Ints
    ends: Ints
    genes: Ints
    """Each exon's gene."""
    first_exons: Ints
    last_exons: Ints
    lengths: Ints
    features: dict[str, Floats | Mask]
    log_odds: Floats
    is_kept: Mask


class Decoder:
    """The scores that follow from the settings and one genome's fit."""

    def __init__(self, code: GeneticCode, fit: GenomeFit, settings: Settings) -> None:
        self._code = code
        self._fit = fit
        self._settings = settings
        self._site_weights = _site_weights(fit, settings.weights)

        weights = settings.weights
        limit = settings.short_intron_limit
        means = np.array(settings.long_intron_means)
        usual = np.log(usual_intron_lengths(settings))
        usual[limit:] -= np.log(means)
        scores = weights["intron.usual_length"] * (usual - usual.max())
        scores += weights["intron.fitted_length"] * fit.intron_lengths
        scores[: settings.shortest_intron] = -np.inf
        self._short_introns = scores[:limit]
        self._long_slopes = -abs(weights["intron.long_decay"]) / means
        self._long_openings = scores[limit:] - self._long_slopes * limit

    def add_fit(self, sites: Sites) -> None:
        """Fill in the evidence that depends on the fit. `decode` needs it."""
        columns.add_fitted_evidence(
            sites.strand.triplets,
            sites.integers,
            self._fit.codon_pairs,
            self._fit.motifs,
            np.array(self._settings.motif_bands),
            sites.evidence,
        )

    def decode(self, sites: Sites) -> Calls:
        """Return the best set of genes that do not overlap."""
        best = np.empty(len(sites.integers))
        path = np.empty(len(sites.integers), np.int64)
        count = path_kernels.best_path(
            sites.integers,
            sites.evidence,
            self._site_weights,
            self._short_introns,
            self._long_openings,
            self._long_slopes,
            self._code.is_stop,
            best,
            path,
        )
        return self._calls(sites, path[:count][::-1], best)

    def _calls(self, sites: Sites, path: Ints, best: Floats) -> Calls:
        kinds = sites.integers[path, columns.KIND]
        chains = np.cumsum(_OPENS_GENE[kinds]) - 1
        steps = np.flatnonzero(alphabet.EXON_SIDES[kinds] < 0)
        # A chain that is only a cut-off intron has no exon, and is no gene.
        chains_of_genes, first_exons, genes = np.unique(chains[steps], return_index=True, return_inverse=True)
        scores = best[path]
        scores[1:] -= best[path[:-1]]
        gains = np.bincount(chains, scores)[chains_of_genes]
        openers = path[steps]
        closers = path[steps + 1]
        starts = sites.integers[openers, columns.POSITION]
        ends = sites.integers[closers, columns.POSITION]
        exon_counts = np.bincount(genes)
        last_exons = first_exons + exon_counts - 1
        lengths = np.add.reduceat(ends - starts, first_exons)

        opening = sites.evidence[openers]
        closing = sites.evidence[closers]
        means = np.add.reduceat(closing - opening, first_exons) / lengths[:, None]
        site_logits = np.add.reduceat((opening + closing)[:, columns.LOGIT], first_exons)
        is_whole = (kinds[steps[first_exons]] == alphabet.START) & (
            kinds[steps[last_exons] + 1] == alphabet.END
        )
        features: dict[str, Floats | Mask] = {
            "one": np.ones(len(gains)),
            "gain": np.log1p(gains),
            "length": np.log(lengths / 1000),
            "exons": np.log(exon_counts),
            "site_logit": site_logits / (2 * exon_counts),
            "for_coding": means[:, columns.FOR_CODING],
            "codons": 10 * means[:, columns.CODONS],
            "masked": means[:, columns.MASKED],
            "partial": ~is_whole,
            "one_exon": exon_counts == 1,
            "one_exon_by_intron_rate": (exon_counts == 1) * self._fit.intron_rate,
            "coding_share": np.full(len(gains), self._fit.coding_share),
        }
        log_odds = np.zeros(len(gains))
        for name, weight in self._settings.confidence.items():
            log_odds += weight * features[name]
        is_kept = (log_odds >= self._settings.weakest_gene) & (lengths >= self._settings.shortest_gene)
        return Calls(
            openers,
            closers,
            starts,
            ends,
            genes,
            first_exons,
            last_exons,
            lengths,
            features,
            log_odds,
            is_kept,
        )


def _site_weights(fit: GenomeFit, weights: dict[str, float]) -> Floats:
    """A row for each kind of site. An exon or an intron gains the difference of the sums at its two ends."""
    table = np.zeros((len(alphabet.KIND_NAMES), columns.EVIDENCE_COLUMNS))
    for row, name in zip(table, alphabet.KIND_NAMES, strict=True):
        group = "splice" if name in ("donor", "acceptor") else name
        row[columns.ONE] = 0 if name == "end" else weights[f"{group}.bias"]  # a start's bias serves for both
        row[columns.LOGIT] = weights[f"{name}.logit"]
        if not name.endswith("edge"):
            row[columns.POSITIVE_LOGIT] = weights["site.positive_logit"]
            row[columns.SUPPORT] = weights[f"{group}.support"]
            row[columns.MOTIF] = weights[f"{name}.motif"]
    splice_sites = [alphabet.DONOR, alphabet.ACCEPTOR]
    table[splice_sites, columns.ONE] += weights["splice.intron_rate"] * fit.intron_rate
    table[splice_sites, columns.ONE] += weights["splice.coding_share"] * fit.coding_share
    table[_OPENS_GENE, columns.ONE] += weights["gene.coding_share"] * fit.coding_share
    table[:, columns.FOR_CODING] = alphabet.EXON_SIDES * weights["exon.for_coding"]
    table[:, columns.AGAINST_CODING] = alphabet.EXON_SIDES * weights["exon.against_coding"]
    table[:, columns.CODONS] = alphabet.EXON_SIDES * weights["exon.codons"]
    table[:, columns.MASKED] = alphabet.EXON_SIDES * weights["exon.masked"]
    table[:, columns.FOR_INTRON] = alphabet.INTRON_SIDES * weights["intron.for_intron"]
    return table
