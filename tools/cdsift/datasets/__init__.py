"""From a genome and its annotation to labelled segments, fragments and folds."""
