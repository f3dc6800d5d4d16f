"""Score and translate sequences in memory. `cdsift` exports these calls."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
from numpy.typing import NDArray

from cdsift.calling.cds import place_cds
from cdsift.calling.model import FrameModel
from cdsift.calling.proteins import proteins_of
from cdsift.core.arrays import Floats, Ints
from cdsift.core.dna import Sequences, SequencesLike, with_ids
from cdsift.core.errors import UsageError
from cdsift.core.genetic_code import CODONS, STANDARD, GeneticCode
from cdsift.models.interface import NO_FRAME, POSITIVE, Model, ScoredStrand, Scores, require_model
from cdsift.models.registry import bundled_model
from cdsift.models.workspace import Workspace, batches

if TYPE_CHECKING:
    import pandas as pd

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
    """If they were asked for: the protein of each sequence that is called coding, and "" for the others."""
    index: Any = field(default=None, repr=False)
    """The ids of what was scored: a pandas index, a dictionary's keys, records' ids, or None."""

    def to_dataframe(self) -> "pd.DataFrame":
        """Return a row for each sequence, with a missing value where a column has none. This needs pandas."""
        import pandas as pd

        columns = {name: getattr(self, name) for name in _COLUMNS if getattr(self, name) is not None}
        table = pd.DataFrame(columns, index=self.index)
        for name in table.columns.intersection(["strand", "doubtful_stop", "protein"]):
            table[name] = table[name].mask(columns[name] == "")
        for name in table.columns.intersection(["frame", "start", "end"]):
            table[name] = table[name].astype("Int64").mask(self.frame == NO_FRAME)
        return table


_COLUMNS = [column.name for column in fields(Calls) if column.name != "index"]


def score_batch(
    models: Sequence[Model], sequences: Sequences, strand: ScoredStrand, genetic_code: GeneticCode
) -> list[Scores]:
    """Return each model's scores of one batch. Features that several models need are computed once."""
    workspace = Workspace(sequences)
    results = []
    for model in models:
        if strand == "given":
            scores = model.score_given_strand(workspace)
        else:
            scores = model.score(workspace, both_strands=strand == "both")
        if isinstance(model, FrameModel) and (found := scores.stretches):
            spans = place_cds(
                sequences,
                found.starts,
                found.ends,
                scores.strand < 0,
                scores.score > 0,
                found.gc_shares,
                model.tables,
                genetic_code,
            )
            scores = replace(scores, spans=spans)
        results.append(scores)
    return results


def require_proteins(model: Model) -> None:
    """Raise UsageError if the model cannot say what to translate."""
    if not model.finds_stretches:
        raise UsageError(
            "proteins need a model that finds the frame: the bundled one, or one from frame-train"
        )


def _columns(model: Model, scores: Scores) -> dict[str, NDArray[Any]]:
    columns = {
        "score": scores.score,
        "call": np.array(model.call_names)[scores.call],
        "strand": np.array(["", "+", "-"])[scores.strand],
        "frame": scores.frame,
    }
    if scores.spans is not None and scores.probability is not None:
        columns["probability"] = scores.probability
        columns["start"] = scores.spans.starts
        columns["end"] = scores.spans.ends
        columns["doubtful_stop"] = CODON_NAMES[scores.spans.doubtful_stops]
    return columns


def score(
    sequences: SequencesLike,
    model: Model | None = None,
    strand: ScoredStrand = "both",
    genetic_code: int | GeneticCode = STANDARD.number,
    proteins: bool = False,
) -> Calls:
    """Score sequences as coding or non-coding, as `coding-score` does.

    Args:
        sequences: Strings, Biopython records or a pandas column.
        model: From `load_model`, or the `.model` of a training result. The default is the bundled one.
        strand: "both"; "forward", for stranded data, where a gene on the other strand counts against a sequence;
            or "given", which ignores the other strand.
        genetic_code: The number of an NCBI table. It decides where a CDS starts and ends and how it is
            translated, and changes no score. Many of one `doubtful_stop` are a sign that it is the wrong one.
        proteins: Whether to translate the sequences that are called coding.

    Returns:
        The calls, in the order of the sequences.

    Raises:
        InputError: If a sequence holds anything but nucleotides.
        UsageError: If the strand or the genetic code is unknown, or the model cannot give proteins.
    """
    model = model or bundled_model()
    require_model(model)
    code = GeneticCode.numbered(genetic_code)
    if strand not in get_args(ScoredStrand):
        raise UsageError(f"the strand must be both, forward or given, not {strand!r}")
    if proteins:
        require_proteins(model)
    given, ids = with_ids(sequences)
    parts = []
    for batch in batches(given, model.width):
        (scores,) = score_batch([model], batch, strand, code)
        columns = _columns(model, scores)
        if proteins:
            called = np.flatnonzero(scores.call == POSITIVE)
            columns["protein"] = np.full(len(batch), "", object)
            columns["protein"][called] = proteins_of(batch, scores, called, code)
        parts.append(columns)
    joined = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    return Calls(**joined, index=ids)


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
    given = Sequences.of(sequences)
    whole_codons = Sequences(given.letters, given.starts, given.ends - given.lengths % 3)
    return GeneticCode.numbered(genetic_code).translate_all(whole_codons)
