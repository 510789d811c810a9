"""Reads LaTeX: tokens, macros, nested items, a sketch of the formula, and then its tree."""
