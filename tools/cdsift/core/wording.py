"""Wording that the tools' summaries share."""

from collections.abc import Mapping


def counted(count: int, noun: str) -> str:
    """As in "1 chunk" or "2,000 chunks"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(counts: Mapping[str, int]) -> str:
    """As in "2,000 coding, 1,875 noncoding", without the zeros."""
    return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)


def left_out_clause(counts: Mapping[str, int]) -> str:
    """The end of a summary that says what was left out, or "" if nothing was."""
    return f"; left out: {listed(counts)}" if any(counts.values()) else ""
