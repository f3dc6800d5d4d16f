"""The coding regions of genomes with introns."""
