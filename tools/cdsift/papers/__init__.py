"""The three papers' methods: `ami`, `bamm` and `ar`, with the classifiers and the training that they share.

Sequences become a `FeatureTable` (feature_tables), on which a classifier is cross-validated (feature_training) to
give a `FeatureModel`. The tools add only reading and writing, in the modules named `*files`. `calls` has the same
steps for Python users, and `runner` lists the experiments.
"""
