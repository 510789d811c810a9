"""Runs a course: computes its materials, caches them, renders them and publishes the site."""
