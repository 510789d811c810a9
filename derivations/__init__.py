"""The mathematics of the course: one module a chapter."""
