# An ordinary Quarto book, with one more key. Build it with `proofnotes build`.
project:
  pre-render: '"Run proofnotes build, not quarto render"'

book:
  title: My lecture notes
  chapters:
    - index.qmd
    - coin.qmd
  appendices:
    - ledger.qmd

proofnotes:
  paper: a4 # or letter
  solutions: hidden # or folded, or shown
  macros:
    Var: '\operatorname{Var}'
  colours:
    prior: blue
    posterior: green
