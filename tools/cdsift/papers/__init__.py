"""The three papers' methods, a folder each, and the classifiers and experiment runner that they share."""
