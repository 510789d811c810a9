"""Is a claim true? A counterexample search, proof rules, and the verdict of both."""
