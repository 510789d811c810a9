"""LaTeX to Typst, through KaTeX's parser, so that print reads a formula as the site does.

Pandoc's own conversion will not do: it prints `\\textcolor` and `\\tag` as raw TeX, and silently
drops colours, an array's rules and the size of a one-sided bar.
"""
