"""Turns a tree into a function that gives its value at the current point."""
