"""Wording that the steps' summaries share."""

from collections.abc import Mapping


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(counts: Mapping[str, int]) -> str:
    """As in "2,000 coding, 1,875 noncoding", without the zeros."""
    return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)


def left_out_clause(counts: Mapping[str, int]) -> str:
    return f"; left out: {listed(counts)}" if any(counts.values()) else ""
