"""Turns a checked course into a site, handouts and slides."""
