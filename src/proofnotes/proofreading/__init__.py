"""Finds and judges the claims in existing documents."""
