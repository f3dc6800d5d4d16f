"""Classifiers behind one interface. Fitting imports scikit-learn; scoring never does."""
