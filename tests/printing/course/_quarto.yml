project:
  type: book
book:
  title: 'Awkward <notes> & "more" #1'
  subtitle: A course that uses everything
  author: The Department
  chapters: [index.qmd, derivations.qmd, part/syntax.qmd, formulas.qmd]
  appendices: [sheet.qmd, ledger.qmd]
bibliography: works.bib
proofnotes:
  solutions: shown
  colours: {prior: orange}
  macros:
    R: '\mathbb{R}'
    norm: '\lVert #1 \rVert'
