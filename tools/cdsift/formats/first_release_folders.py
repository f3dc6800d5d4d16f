"""Recognise, by their content, the files in an output folder of release 0.1.0, which kept no manifest."""

import base64
from pathlib import Path

_REPORT_SIGNATURE = b"Made by cdsift 0.1.0."
_REPORT_STARTS = {
    "metrics.tsv": b"model\ttrained_on\ttested_on\tlength\tsampling\tevaluation\t",
    "matrix.tsv": b"model\tlength\ttrained_on\t",
    "metrics_mqc.json": b'{\n "id": "cdsift"',
    "provenance.json": b'{\n "settings": {\n  "experiment"',
    "models/[0-9][0-9][0-9]_*/**/*.json": b'{\n"format": "cdsift-model"',
    "models/[0-9][0-9][0-9]_*/ba[0-9].yaml": b"# bamm-search ",
}
_FIGURES = ("roc", "ranking", "length", "lags", "matrix", "histograms", "centroids")
_DEMO_NAMES = ("calls.tsv", "coding.bed", "locus.png", "example/*.gz", "example/README.md")
_SECONDS_TO_WRITE = 60


def _written_with(landmark: Path, pattern: str, folder: Path) -> list[Path]:
    """The files that match, but for those that someone has changed or added since the landmark was written."""
    latest = landmark.stat().st_mtime + _SECONDS_TO_WRITE
    return [path for path in folder.glob(pattern) if path.is_file() and path.stat().st_mtime <= latest]


def report_files(folder: Path) -> list[Path]:
    """What `roc-report` or `cdsift run` wrote."""
    report = folder / "report.html"
    page = report.read_bytes() if report.is_file() else b""
    if _REPORT_SIGNATURE not in page:
        return []
    found = [report]
    for pattern, start in _REPORT_STARTS.items():
        found += [
            path for path in _written_with(report, pattern, folder) if path.read_bytes().startswith(start)
        ]
    for figure in (folder / f"{name}.png" for name in _FIGURES):
        if figure.is_file() and base64.b64encode(figure.read_bytes()) in page:  # the page embeds its figures
            found.append(figure)
    return found


def demo_files(folder: Path) -> list[Path]:
    """What `cdsift demo` wrote beside its report."""
    provenance = folder / "provenance.json"
    if provenance not in report_files(folder) or b"resources/example/" not in provenance.read_bytes():
        return []
    return [path for pattern in _DEMO_NAMES for path in _written_with(provenance, pattern, folder)]
