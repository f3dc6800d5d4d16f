"""Autoregressive and period-3 features with Gaussian mixtures (after Akhtar et al. 2007)."""
