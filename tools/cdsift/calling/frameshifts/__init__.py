"""Follow genes through the insertions and deletions of noisy long reads. Both coding-score and coding-scan use it."""
