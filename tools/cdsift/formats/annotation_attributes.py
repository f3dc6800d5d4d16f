"""The ninth column of GFF3, GTF and GFF2: how a row is linked to others, and how its CDS is translated.

Every dialect's links are put in GFF3's terms, so that the code which follows them knows only one.
"""

import re
from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote


class Kind(IntEnum):
    """What a row's type means for labelling."""

    CDS = auto()
    CODING_EXON = auto()
    """The coding part of an exon, in a dialect where a CDS row is missing or spans the introns too."""
    STOP_CODON = auto()
    EXON = auto()
    """An exon, or the untranslated part of one."""
    GENE = auto()
    TRANSCRIPT = auto()
    NONCODING_RNA = auto()
    PSEUDOGENE = auto()
    RECODED_STOP = auto()
    WHOLE_SEQUENCE = auto()
    UNUSED = auto()
    OTHER = auto()


CODING_KINDS = frozenset((Kind.CDS, Kind.CODING_EXON))
PART_KINDS = CODING_KINDS | {Kind.STOP_CODON, Kind.EXON}
"""The rows that a transcript is made of."""


class Qualifiers(NamedTuple):
    """What a row says beside its links."""

    is_pseudogene: bool = False
    translation_table: str = ""
    recoded_bases: tuple[int, ...] = ()
    """The zero-based positions of the codons that `transl_except` gives another meaning."""
    part_number: int = 0
    is_trans_spliced: bool = False
    partial_ends: frozenset[str] = frozenset()
    """Any of "left", "right", "5'" and "3'", or "unknown" where the row does not say which."""
    spans_introns: bool = False


class Attributes(NamedTuple):
    """A row's links and qualifiers. A name that the row does not give is empty."""

    id: str
    parent: str
    """Several are separated by commas."""
    gene: str
    """The gene, where the row names it by another attribute than ID or Parent."""
    protein: str
    qualifiers: Qualifiers


NO_QUALIFIERS = Qualifiers()

# In order of preference. Beside GTF's keys, these are GenBank's, WormBase's, JGI's and gffread's.
_GENE_KEYS = ("gene_id", "locus_tag", "Gene", "geneID")
_TRANSCRIPT_KEYS = ("Transcript", "CDS", "mRNA", "GenePrediction", "Sequence", "name", "transcriptId")
_PROTEIN_KEYS = ("protein_id", "proteinId")
_SYMBOL_KEYS = ("Name", "gene", "gene_name")
_BIOTYPE_KEYS = ("gene_biotype", "gene_type", "biotype", "transcript_biotype", "transcript_type")

_GTF_STYLE = re.compile(r'\s*[^\s=;"]+\s+[^\s=]')
_GTF_PAIR = re.compile(r'([^\s;"]+)\s+(?:"([^"]*)"|([^\s;"]+))')
_EXCEPTION_LOCATION = re.compile(r"pos:(.*?)aa:")
_BASE_RANGE = re.compile(r"(\d{1,18})(?:\.\.(\d{1,18}))?")
_PRODIGAL_PARTIAL_ENDS = {"00": (), "10": ("left",), "01": ("right",), "11": ("left", "right")}


def parse_attributes(text: str, kind: Kind) -> Attributes:
    """Return what the ninth column of a row of this kind says. Nothing in it is an error."""
    # Few rows have qualifiers, and looking for these words is far quicker than parsing them all.
    has_qualifiers = (
        "pseudo" in text
        or "transl_" in text
        or "part" in text
        or "_range" in text
        or "_NF" in text
        or "trans-spl" in text
        or text.startswith("CDS ")
    )
    if _GTF_STYLE.match(text):
        values = _gtf_values(text, ids_only=not has_qualifiers)
    elif "=" in text:
        values = _gff3_values(text)
    else:  # AUGUSTUS, SNAP and old GFF give a bare name
        values = {"Parent" if kind in PART_KINDS else "ID": text.strip().strip('.;"')}
    qualifiers = _qualifiers(values, text) if has_qualifiers else NO_QUALIFIERS
    if kind not in PART_KINDS:
        return Attributes(*_links_of_feature(values, kind), qualifiers)
    attributes = Attributes(*_links_of_part(values, kind), qualifiers)
    return _shared(attributes) if attributes.parent else attributes


@lru_cache(maxsize=64)
def _shared(attributes: Attributes) -> Attributes:
    """Return an equal object that was seen lately, so that a transcript's rows keep one in memory."""
    return attributes


def _gtf_values(text: str, ids_only: bool) -> dict[str, str]:
    values = {}
    for pair in _GTF_PAIR.finditer(text):
        key = pair[1]
        if key[0] == "#":  # a comment, to the end of the line
            break
        values[key] = pair[2] or pair[3] or ""
        if ids_only and "gene_id" in values and values.get("transcript_id"):
            break
    return values


def _gff3_values(text: str) -> dict[str, str]:
    values = {}
    for pair in text.split(";"):
        key, _, value = pair.partition("=")
        values[key.strip()] = value.strip()
    return values


def _first(values: dict[str, str], keys: tuple[str, ...]) -> str:
    for key in keys:
        if value := values.get(key):
            return value
    return ""


def _gtf_transcript(gene: str, transcript: str) -> str:
    # NCBI gives the same transcript_id to many genes. No name in a file can hold a tab.
    return f"{gene}\t{transcript}"


def _links_of_part(values: dict[str, str], kind: Kind) -> tuple[str, str, str, str]:
    own_id = values.get("ID", "")
    if parent := values.get("Parent", "").strip(", "):
        if kind != Kind.CDS:  # nothing refers to an exon's id
            return "", parent, "", ""
        return own_id, parent, "", values.get("protein_id", "")

    if own_id and len(values) == 1:
        return own_id, "", "", ""
    gene = _first(values, _GENE_KEYS)
    if transcript := values.get("transcript_id"):
        return "", _gtf_transcript(gene, transcript), gene, ""
    protein = _first(values, _PROTEIN_KEYS)
    if "Transcript" in values and "CDS" in values:  # WormBase, where a CDS has a name of its own
        parent = f"{values['Transcript']},{values['CDS']}"
    else:
        parent = _first(values, _TRANSCRIPT_KEYS) or gene or protein
    if not parent and not own_id:  # the last resort, as copies of a gene share their symbol
        parent = _first(values, _SYMBOL_KEYS)
    return own_id, parent, gene, protein


def _links_of_feature(values: dict[str, str], kind: Kind) -> tuple[str, str, str, str]:
    own_id = values.get("ID", "")
    if parent := values.get("Parent", "").strip(", "):
        return own_id, parent, "", ""
    gene = _first(values, _GENE_KEYS)
    if own_id:
        return own_id, "", gene, ""
    if transcript := values.get("transcript_id"):
        return _gtf_transcript(gene, transcript), "", gene, ""
    if kind == Kind.GENE:
        return gene or _first(values, _TRANSCRIPT_KEYS + _SYMBOL_KEYS), "", gene, ""
    return _first(values, _TRANSCRIPT_KEYS) or gene, "", gene, ""


def _qualifiers(values: dict[str, str], text: str) -> Qualifiers:
    part_number = values.get("part", "").partition("/")[0]  # NCBI once wrote 1/2
    return Qualifiers(
        is_pseudogene="pseudo" in text and _says_pseudogene(values),
        translation_table=values.get("transl_table", "").strip('"'),
        recoded_bases=_recoded_bases(text) if "transl_except" in values else (),
        part_number=int(part_number[:9]) if part_number.isdecimal() else 0,
        is_trans_spliced="trans-splicing" in values.get("exception", ""),
        partial_ends=_partial_ends(values, text),
        spans_introns=text.startswith("CDS "),
    )


def _says_pseudogene(values: dict[str, str]) -> bool:
    return (
        values.get("pseudo", "false").lower() != "false"
        or "pseudogene" in values
        or any("pseudogene" in values.get(key, "") for key in _BIOTYPE_KEYS)
    )


def _recoded_bases(text: str) -> tuple[int, ...]:
    # From the whole text, as GTF repeats the key for each codon.
    positions: list[int] = []
    for location in _EXCEPTION_LOCATION.findall(unquote(text)):
        for first, last in _BASE_RANGE.findall(location):
            positions += range(int(first) - 1, int(last or first))[:3]
    return tuple(positions)


def _partial_ends(values: dict[str, str], text: str) -> frozenset[str]:
    ends: set[str] = set()
    if "start_range" in values:
        ends.add("left")
    if "end_range" in values:
        ends.add("right")
    if "cds_start_NF" in text:  # Ensembl's tags
        ends.add("5'")
    if "cds_end_NF" in text:
        ends.add("3'")
    partial = values.get("partial", "")
    ends.update(_PRODIGAL_PARTIAL_ENDS.get(partial, ()))
    if partial == "true" and not ends:
        ends.add("unknown")
    return frozenset(ends)
