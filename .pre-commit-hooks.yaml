- id: proofnotes
  name: proofread the mathematics
  description: Checks each step of the chains in LaTeX, Markdown, Quarto and Jupyter notes.
  entry: proofnotes check
  language: python
  files: '(?i)\.(tex|qmd|r?md|ipynb)$'
  # One call sees all the files, so that they share their macros; it uses every core itself.
  require_serial: true
