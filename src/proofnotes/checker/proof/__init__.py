"""The trusted core: rules that establish a claim on its whole domain."""
