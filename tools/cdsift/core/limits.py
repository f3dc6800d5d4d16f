"""Sizes past which input is refused at once. docs/limits.md lists them for users."""

from cdsift.core.errors import UsageError

MAX_LAG = 512
MAX_AR_ORDER = 64
MAX_COMPONENTS = 64
MAX_WINDOW = 100_000
MAX_PLOTTED_BASES = 2_000_000
MAX_LEVEL = 4
MAX_SCHEME_WINDOW = 4
MAX_BINARY_ORDER = 16
MAX_NUCLEOTIDE_ORDER = 8
MAX_SEARCH_ORDER = 13
MAX_RESTARTS = 100_000
MAX_FRAME_EXAMPLES = 20_000_000
MAX_EPOCHS = 1000
MAX_SUBSETS = 1000
MAX_FOLDS = 100
MAX_THREADS = 256
MAX_SEED = 2**32 - 1
MAX_CHUNKS = 99_999
MAX_RECORD_BASES = 2_000_000_000
MAX_FASTQ_LINE_BYTES = 100_000_000
MAX_HEADER_BYTES = 1_000_000
MAX_LINE_CHARACTERS = 10_000_000
MAX_DOCUMENT_BYTES = 100_000_000


def require_within(name: str, value: float, lowest: float, highest: float) -> None:
    """Raise UsageError unless the value is in the range, ends included. NaN is in none."""
    if not lowest <= value <= highest:
        raise UsageError(f"{name} must be between {lowest:,} and {highest:,}, not {value:,}")


def require_seed(seed: int) -> None:
    """Raise UsageError unless every random generator would take this seed."""
    require_within("the seed", seed, 0, MAX_SEED)
