"""The papers' protocols, as plain loops over the steps."""
