"""Computes lines with SymPy. All that is computed here is a suggestion for the checker."""
