"""Score and translate sequences in memory. `cdsift` exports these calls."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
from numpy.typing import NDArray

from cdsift.calling.cds import Expectations, expectations_of, find_cds, is_near_miss
from cdsift.calling.gaps import without_gaps
from cdsift.calling.model import FrameModel
from cdsift.calling.orfs.model import bundled_orf_model
from cdsift.calling.prior import estimate_coding_share, score_histogram
from cdsift.calling.proteins import proteins_of
from cdsift.calling.verdicts import (
    AUTO,
    EVEN,
    Prior,
    evidence_of,
    facing_one_way,
    judged,
    prior_from,
    stated_prior,
    turned_back,
)
from cdsift.core.arrays import Floats, Ints, Mask
from cdsift.core.dna import Sequences, SequencesLike, with_ids
from cdsift.core.errors import InputError, UsageError
from cdsift.core.gene_columns import PARTIAL_NAMES, Blocks, GeneColumns
from cdsift.core.genetic_code import CODONS, STANDARD, UNKNOWN_CODON, GeneticCode
from cdsift.formats.pairs import alternated
from cdsift.formats.records import Records
from cdsift.models.interface import NEGATIVE, NO_FRAME, POSITIVE, Model, ScoredStrand, Scores, require_model
from cdsift.models.registry import bundled_model
from cdsift.models.workspace import Workspace, batch_size

if TYPE_CHECKING:
    import pandas as pd

CodeLike = int | str | GeneticCode
"""The number of an NCBI table, or AUTO."""
CODON_NAMES = np.array([*CODONS, ""])
"""By codon index, with no name for an unknown codon."""


@dataclass(frozen=True)
class Calls:
    """The columns of `coding-score`, as arrays with a value for each sequence."""

    score: Floats
    """Above zero for coding, and NaN where there is no score."""
    call: NDArray[np.str_]
    strand: NDArray[np.str_]
    """"+", "-", or "" where the model cannot tell."""
    frame: Ints
    """Bases before the first whole codon on that strand: 0, 1, 2, or -1 where the model cannot tell."""
    probability: Floats | None = None
    """This and the rest come from frame-aware models only."""
    start: Ints | None = None
    end: Ints | None = None
    """`sequence[start:end]` is the CDS with its stop codon; or, if non-coding, the stretch that came nearest."""
    doubtful_stop: NDArray[np.str_] | None = None
    """A stop codon beside the CDS beyond which the frame still looks coding, or "". See `score`."""
    protein: NDArray[np.object_] | None = None
    """If they were asked for: the main protein of each sequence that is called coding, and "" for the others."""
    partial: NDArray[np.str_] | None = None
    """Which ends the main CDS lacks: "none", "start", "stop" or "both"; or "" if there is no CDS."""
    genes: Ints | None = None
    """How many CDS each sequence has."""
    genetic_code: Ints | None = None
    """The NCBI table by which they were read, or 0 if there are none."""
    all_genes: NDArray[np.object_] | None = field(default=None, repr=False)
    """If proteins were asked for: a list for each sequence, with a Gene and its protein for each CDS."""
    own_score: Floats | None = None
    """If there are mates: the score of each read alone, whereas `score` is that of its pair."""
    coding_share: float | None = field(default=None, repr=False)
    """The estimated share of the sequences, or of the pairs, that code."""
    index: Any = field(default=None, repr=False)
    """The ids of what was scored: a pandas index, a dictionary's keys, records' ids, or None."""

    def to_dataframe(self) -> "pd.DataFrame":
        """Return a row for each sequence, with a missing value where a column has none. This needs pandas."""
        import pandas as pd

        columns = {name: getattr(self, name) for name in _COLUMNS if getattr(self, name) is not None}
        table = pd.DataFrame(columns, index=self.index)
        for name in table.columns.intersection(["strand", "doubtful_stop", "protein", "partial"]):
            table[name] = table[name].mask(columns[name] == "")
        for name in table.columns.intersection(["frame", "start", "end"]):
            table[name] = table[name].astype("Int64").mask(self.frame == NO_FRAME)
        if self.genetic_code is not None:
            table["genetic_code"] = table["genetic_code"].astype("Int64").mask(self.genetic_code == 0)
        return table


_COLUMNS = [column.name for column in fields(Calls) if column.repr]


def _scores(model: Model, workspace: Workspace, strand: ScoredStrand) -> Scores:
    if strand == "given":
        return model.score_given_strand(workspace)
    return model.score(workspace, both_strands=strand == "both")


def stated_code(genetic_code: CodeLike) -> GeneticCode | None:
    """Return the code, or None for AUTO. Raises UsageError if there is no such code."""
    return None if genetic_code == AUTO else GeneticCode.numbered(genetic_code)


def survey(
    models: Sequence[Model], first: Sequences, strand: ScoredStrand, stated: GeneticCode | None
) -> Expectations:
    """Return what the `first` sequences of an input say of the CDS in all of it."""
    model = next((model for model in models if isinstance(model, FrameModel)), None)
    if model is None:
        return Expectations()
    settings = bundled_orf_model().settings
    sample, _ = without_gaps(first[: settings.sample_records].trimmed())
    sample = sample[: max(1, int((np.cumsum(sample.lengths) <= settings.sampled_bases).sum()))]
    sample = sample[:: 1 + int(sample.lengths.sum()) // settings.sample_bases]
    sample = Sequences(
        sample.letters, sample.starts, np.minimum(sample.ends, sample.starts + settings.sample_bases)
    )
    scores = _scores(model, Workspace(sample, stated or STANDARD), strand)
    return expectations_of(sample, scores, model.tables, strand == "both", stated)


def _with_genes(scores: Scores, genes: GeneColumns, has_cds: Mask, lengths: Ints) -> Scores:
    """A record's strand, frame and stretch become those of its main gene. It keeps its genes if it `has_cds`."""
    assert scores.stretches is not None
    is_main = genes.is_main
    rows = genes.rows[is_main]
    is_reverse = genes.is_reverse[is_main]
    strand, frame, starts, ends = map(
        np.copy, (scores.strand, scores.frame, scores.stretches.starts, scores.stretches.ends)
    )
    starts[rows] = genes.starts[is_main]
    ends[rows] = genes.ends[is_main]
    strand[rows] = np.where(is_reverse, -1, 1)
    frame[rows] = np.where(is_reverse, lengths[rows] - ends[rows], starts[rows]) % 3
    stretches = replace(scores.stretches, starts=starts, ends=ends)
    return replace(scores, strand=strand, frame=frame, stretches=stretches, genes=genes[has_cds[genes.rows]])


def _as_given(scores: Scores, blocks: Blocks) -> Scores:
    """Counts an alignment's gaps in the coordinates again."""
    assert scores.stretches is not None and scores.genes is not None
    found = scores.stretches
    rows = np.flatnonzero(found.ends > found.starts)
    starts, ends = np.zeros((2, len(found.starts)), np.int64)
    _, _, starts[rows], ends[rows] = blocks.locate(rows, found.starts[rows], found.ends[rows])
    return replace(
        scores, stretches=replace(found, starts=starts, ends=ends), genes=scores.genes.through(blocks)
    )


def score_batch(
    models: Sequence[Model],
    records: Records,
    strand: ScoredStrand,
    expected: Expectations,
    prior: float = EVEN,
    with_genes: bool = True,
) -> list[Scores]:
    """Return each model's scores of one batch, with genes if it finds frames. Shared features are computed once."""
    is_turned = records.is_second_mate if strand != "both" else None
    sequences = records.sequences if is_turned is None else facing_one_way(records.sequences, is_turned)
    bases, blocks = without_gaps(sequences)
    workspace = Workspace(bases, expected.codes.stated or STANDARD)
    results = []
    for model in models:
        scores = _scores(model, workspace, strand)
        if isinstance(model, FrameModel):
            scores, has_cds = judged(model, scores, records.is_second_mate, strand == "both", prior)
        if isinstance(model, FrameModel) and with_genes:
            is_searched = has_cds | is_near_miss(bases, scores, model.tables)
            called = replace(scores, call=np.where(is_searched, POSITIVE, NEGATIVE))
            genes = find_cds(bases, called, model.tables, strand == "both", expected)
            scores = _with_genes(scores, genes, has_cds, bases.lengths)
            scores = _as_given(scores, blocks) if blocks else scores
        results.append(scores if is_turned is None else turned_back(scores, is_turned, sequences))
    return results


def histogram_of(records: Records, scores: Scores) -> Ints:
    """Return what a batch adds to the estimate of the coding share."""
    return score_histogram(evidence_of(scores, records.is_second_mate))


def require_log_odds(models: Sequence[Model]) -> None:
    """Raise UsageError if a prior cannot be applied."""
    if len(models) > 1 or not models[0].finds_stretches:
        raise UsageError(
            "a prior needs one model that gives probabilities: the bundled one, or one from frame-train"
        )


def require_proteins(model: Model) -> None:
    """Raise UsageError if the model cannot say what to translate."""
    if not model.finds_stretches:
        raise UsageError(
            "CDS and proteins need a model that finds the frame: the bundled one, or one from frame-train"
        )


@dataclass(frozen=True)
class GeneSummary:
    """What the table says of each record's genes. All but the count is of the main one."""

    counts: Ints
    partial: Ints
    """An index into PARTIAL_NAMES, or -1 for a record with no gene."""
    code_numbers: Ints
    doubtful_stops: Ints

    @classmethod
    def of(cls, scores: Scores) -> "GeneSummary":
        genes = scores.genes
        assert genes is not None
        count = len(scores.score)
        is_main = genes.is_main

        def by_record(values: Ints, otherwise: int) -> Ints:
            column = np.full(count, otherwise)
            column[genes.rows[is_main]] = values[is_main]
            return column

        return cls(
            np.bincount(genes.rows, minlength=count),
            by_record(genes.partial, -1),
            by_record(genes.code_numbers, 0),
            by_record(genes.doubtful_stops, UNKNOWN_CODON),
        )


def _columns(model: Model, scores: Scores) -> dict[str, NDArray[Any]]:
    columns = {
        "score": scores.score,
        "call": np.array(model.call_names)[scores.call],
        "strand": np.array(["", "+", "-"])[scores.strand],
        "frame": scores.frame,
    }
    if scores.stretches is not None and scores.probability is not None:
        of_genes = GeneSummary.of(scores)
        columns["probability"] = scores.probability
        columns["start"] = scores.stretches.starts
        columns["end"] = scores.stretches.ends
        columns["doubtful_stop"] = CODON_NAMES[of_genes.doubtful_stops]
        columns["partial"] = np.array([*PARTIAL_NAMES, ""])[of_genes.partial]
        columns["genes"] = of_genes.counts
        columns["genetic_code"] = of_genes.code_numbers
    return columns


def _protein_columns(sequences: Sequences, genes: GeneColumns) -> dict[str, NDArray[Any]]:
    main = np.full(len(sequences), "", object)
    every = np.fromiter(([] for _ in range(len(sequences))), object, len(sequences))
    texts = np.array(proteins_of(sequences, genes).texts(), object)
    main[genes.rows[genes.is_main]] = texts[genes.is_main]
    for row, gene, text in zip(genes.rows.tolist(), genes.genes(), texts, strict=True):
        every[row].append((gene, text))
    return {"protein": main, "all_genes": every}


def _records(sequences: SequencesLike, mates: SequencesLike | None) -> tuple[Records, Any]:
    """They have no headers, but come with the ids that the sequences had."""
    given, ids = with_ids(sequences)
    firsts = Records([""] * len(given), given)
    if mates is None:
        return firsts, ids
    seconds, mate_ids = with_ids(mates)
    if len(seconds) != len(given):
        raise InputError(f"there are {len(given):,} sequences, but {len(seconds):,} mates")
    if ids is not None and mate_ids is not None and list(ids) != list(mate_ids) and set(ids) == set(mate_ids):
        raise InputError("the mates have the ids of the sequences, but in another order")
    numbered = (
        None if ids is None else [f"{str(name).removesuffix('/1')}/{mate}" for name in ids for mate in "12"]
    )
    return alternated(firsts, Records(firsts.headers, seconds)), numbered


def score(
    sequences: SequencesLike,
    model: Model | None = None,
    strand: ScoredStrand = "both",
    genetic_code: CodeLike = AUTO,
    proteins: bool = False,
    prior: Prior = EVEN,
    mates: SequencesLike | None = None,
) -> Calls:
    """Score sequences as coding or non-coding, as `coding-score` does.

    Args:
        sequences: Strings, Biopython records or a pandas column.
        model: From `load_model`, or the `.model` of a training result. The default is the bundled one.
        strand: "both"; "forward", for stranded data, where a gene on the other strand counts against a sequence;
            or "given", which ignores the other strand.
        genetic_code: The number of an NCBI table, or "auto" to infer each sequence's. It decides where a CDS starts
            and ends and how it is translated, and a stated one informs the score. Many of one `doubtful_stop` are a
            sign that it is the wrong one.
        proteins: Whether to translate the sequences that are called coding.
        prior: The share of the sequences that code, or "auto" to estimate it. It moves `probability` and `call`,
            and never `score`.
        mates: For paired reads, the mate of each sequence. A pair is scored together.

    Returns:
        The calls, in the order of the sequences. With `mates`, each read is followed by its mate.

    Raises:
        InputError: If a sequence holds anything but nucleotides, or the mates are not as many as the sequences.
        UsageError: If the strand, the genetic code or the prior is unknown, or the model cannot give what is asked.
    """
    model = model or bundled_model()
    require_model(model)
    stated = stated_code(genetic_code)
    if strand not in get_args(ScoredStrand):
        raise UsageError(f"the strand must be both, forward or given, not {strand!r}")
    if proteins:
        require_proteins(model)
    share = stated_prior(prior)
    if share != EVEN:
        require_log_odds([model])
    given, ids = _records(sequences, mates)
    batches = list(given.split(batch_size(model.width))) or [given]
    expected = survey([model], given.sequences, strand if mates is None else "both", stated)
    if share is None:
        histograms = (
            histogram_of(batch, *score_batch([model], batch, strand, expected, with_genes=False))
            for batch in batches
        )
        share = prior_from(estimate_coding_share(np.sum(list(histograms), axis=0)))
    parts = []
    histograms_seen = []
    for batch in batches:
        (scores,) = score_batch([model], batch, strand, expected, share)
        columns = _columns(model, scores)
        if proteins:
            assert scores.genes is not None
            columns |= _protein_columns(batch.sequences, scores.genes)
        if mates is not None and scores.own_score is not None:
            columns["own_score"] = scores.own_score
        parts.append(columns)
        histograms_seen.append(histogram_of(batch, scores))
    joined = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    estimate = estimate_coding_share(np.sum(histograms_seen, axis=0)) if model.finds_stretches else None
    return Calls(**joined, coding_share=estimate, index=ids)


def translate(sequences: SequencesLike, genetic_code: int | GeneticCode = STANDARD.number) -> list[str]:
    """Translate sequences as they stand, codon by codon from their first bases.

    To find the frame and the CDS first, use `score` with `proteins=True`.

    Args:
        sequences: Strings, Biopython records or a pandas column.
        genetic_code: The number of an NCBI table.

    Returns:
        A string for each, with `*` for a stop codon and X for one with an unknown base. Bases after the last whole
        codon are ignored.

    Raises:
        InputError: If a sequence holds anything but nucleotides.
        UsageError: If the genetic code is unknown.
    """
    given, _ = without_gaps(Sequences.of(sequences))
    whole_codons = Sequences(given.letters, given.starts, given.ends - given.lengths % 3)
    return GeneticCode.numbered(genetic_code).translate_all(whole_codons)
