"""The figures, tables and worked numbers of the course: one module a chapter."""
