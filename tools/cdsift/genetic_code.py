"""Which codons end a protein, by NCBI translation table."""

_STANDARD = (b"TAA", b"TAG", b"TGA")
_TGA_CODES = (b"TAA", b"TAG")
_STOPS = {
    2: (b"TAA", b"TAG", b"AGA", b"AGG"),
    **dict.fromkeys((3, 4, 5, 9, 10, 13, 21, 24, 25), _TGA_CODES),
    **dict.fromkeys((6, 27, 29, 30), (b"TGA",)),
    **dict.fromkeys((14, 33), (b"TAG",)),
    **dict.fromkeys((15, 16, 32), (b"TAA", b"TGA")),
}


def stop_codons(table: int) -> tuple[bytes, ...]:
    return _STOPS.get(table, _STANDARD)
