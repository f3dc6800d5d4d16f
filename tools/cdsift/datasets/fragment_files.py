"""fragment-sampler."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from cdsift.core import limits
from cdsift.core.errors import InputError, TooFewExamplesError
from cdsift.core.wording import left_out_clause
from cdsift.datasets.fragments import Fragment, sample_fragments
from cdsift.datasets.labelled_source import LabelledFiles
from cdsift.datasets.whole_segments import WholeRules, sample_whole
from cdsift.formats.inputs import PathLike, rereadable
from cdsift.formats.labelled import write_record
from cdsift.formats.outputs import open_output

DEFAULT_LENGTH = 100
DEFAULT_COUNT = 2000


@contextmanager
def _twice_readable(source: LabelledFiles) -> Iterator[LabelledFiles]:
    with ExitStack() as stack:
        files = [(stack.enter_context(rereadable(path)), class_name) for path, class_name in source.files]
        yield LabelledFiles(files, source.species)


def _require_classes(found: set[str], wanted: Sequence[str] | None, path: PathLike) -> None:
    if missing := [name for name in wanted or () if name not in found]:
        raise InputError(f"no record has the class {missing[0]!r}", path)


def write_fragments(
    source: LabelledFiles,
    output: PathLike,
    lengths: Sequence[int] = (DEFAULT_LENGTH,),
    count: int = DEFAULT_COUNT,
    seed: int = 1,
    contiguous: bool = False,
    classes: Sequence[str] | None = None,
    min_groups: int = 0,
) -> str:
    """A length at which some class has fewer than `min_groups` groups is left out, even if none remains."""
    for length in lengths:
        limits.require_within("the length", length, 1, limits.MAX_RECORD_BASES)
    paths = [path for path, _ in source.files]
    with open_output(output, paths) as stream, _twice_readable(source) as parents:
        drawn = sample_fragments(parents, list(dict.fromkeys(lengths)), count, seed, contiguous, classes)
        _require_classes({name for name, _ in drawn}, classes, paths[0])
        too_long = {
            length
            for (_, length), own in drawn.items()
            if len({label.group for label, _ in own}) < min_groups
        }
        drawn = {key: own for key, own in drawn.items() if key[1] not in too_long}
        for (name, length), fragments in drawn.items():
            if not fragments and length == min(lengths):
                within = "one segment of " if contiguous else ""
                raise TooFewExamplesError(
                    f"no fragment of {length:,} bp fits in {within}the {name} class", paths[0]
                )
            for label, letters in fragments:
                write_record(stream, label, letters)
    counts = ", ".join(
        f"{len(fragments):,} {name} of {length:,} bp" for (name, length), fragments in drawn.items()
    )
    is_short = any(len(fragments) < count for fragments in drawn.values())
    shortfall = f" (fewer than {count:,} where no more fit)" if is_short else ""
    return f"drew {counts or 'nothing'}{shortfall}{left_out_clause({'lengths with too few groups': len(too_long)})}"


def write_whole_segments(
    source: LabelledFiles,
    output: PathLike,
    rules: WholeRules,
    seed: int = 1,
    classes: Sequence[str] | None = None,
) -> str:
    paths = [path for path, _ in source.files]
    left_out: Counter[str] = Counter()
    with open_output(output, paths) as stream, _twice_readable(source) as parents:
        drawn = sample_whole(parents, rules, seed, classes, left_out)
        _require_classes(set(drawn), classes, paths[0])
        for name, segments in drawn.items():
            if not segments:
                raise TooFewExamplesError(
                    f"no {name} segment passes the rules{left_out_clause(left_out)}", paths[0]
                )
            for label, letters in segments:
                write_record(stream, label, letters)
    counts = ", ".join(
        f"{len(segments):,} {name} ({_bases(segments):,} bp)" for name, segments in drawn.items()
    )
    return f"drew whole segments: {counts}{left_out_clause(left_out)}"


def _bases(segments: list[Fragment]) -> int:
    return sum(len(letters) for _, letters in segments)
