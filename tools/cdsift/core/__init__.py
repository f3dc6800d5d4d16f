"""What every other folder is built on: sequences, genetic codes, genes, errors and limits."""
