"""Classifiers that work on a matrix of features, whatever the features are."""
