"""Binary abstraction Markov models (Shepard et al. 2012)."""
