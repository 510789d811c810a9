"""Turns the sketch of a link into claims for the checker, saying what each takes for granted."""
