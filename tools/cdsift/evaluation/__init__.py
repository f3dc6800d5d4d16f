"""How accurate scores, scans and gene finders are: metrics, figures and the report."""

DEFAULT_TITLE = "cdsift report"
"""Here, so that `roc-report --help` can show it without loading matplotlib."""
