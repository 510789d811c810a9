"""Turns the sketch of a link into claims for the checker, saying what each one takes for granted."""
