book:
  title: A sample course
  subtitle: With one of everything
  chapters:
    - index.qmd
    - part: First things
      chapters: [coin.qmd, part/live.qmd]
  appendices: [ledger.qmd]
bibliography: works.bib

proofnotes:
  macros:
    R: '\mathbb{R}'
    norm: '\lVert #1 \rVert'
  colours:
    prior: blue
