"""A page as plain Pandoc Markdown, which handouts and slides convert without starting Quarto."""
