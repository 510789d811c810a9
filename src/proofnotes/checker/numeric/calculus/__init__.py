"""Roots, integrals, infinite sums and limits of functions that can only be called."""
