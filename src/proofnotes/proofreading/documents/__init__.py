"""Finds the formulas, macros and annotations of a document, and follows its includes."""
