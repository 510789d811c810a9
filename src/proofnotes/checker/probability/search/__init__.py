"""The search for a joint table on which a claim fails."""
