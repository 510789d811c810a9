"""Templates, filled and numbered once, in a form that every format can write."""
