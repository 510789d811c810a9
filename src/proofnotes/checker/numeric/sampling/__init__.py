"""Finds points that meet the conditions."""
