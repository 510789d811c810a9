"""The search for counterexamples. It shares no algebra with the proof rules."""
