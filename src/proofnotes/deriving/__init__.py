"""Derivations: lines, the moves that compute them, distributions and graphical models."""
