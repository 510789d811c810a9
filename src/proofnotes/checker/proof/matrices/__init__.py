"""Proof rules for matrices of symbolic size."""
