"""Find the genes of a genome, for `coding-scan`."""
