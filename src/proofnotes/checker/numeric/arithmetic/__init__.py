"""Exact rationals, balls, and the formal numbers and matrices built from them."""
