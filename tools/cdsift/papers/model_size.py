"""Refuse, before any training, a model whose file would be too large to load."""

from cdsift.core import limits
from cdsift.core.errors import UsageError

_BYTES_A_NUMBER = len("-1.234567e-05,")
"""The most that a stored number takes."""


def require_room_for(numbers: int, advice: str) -> None:
    """Raise UsageError, ending with `advice`, if a model file might not hold this many numbers."""
    size = numbers * _BYTES_A_NUMBER
    if size > limits.MAX_DOCUMENT_BYTES:
        raise UsageError(
            f"the model would be too large to load: up to {size / 1e6:,.0f} MB, "
            f"where the limit is {limits.MAX_DOCUMENT_BYTES / 1e6:,.0f} MB; {advice}"
        )
