project:
  pre-render: '"Run proofnotes build, not quarto render"'

book:
  title: Bayesian machine learning
  subtitle: Lecture notes in which every step is checked
  chapters:
    - index.qmd
    - why.qmd
    - independence.qmd
    - coin.qmd
    - predicting.qmd
    - urns.qmd
    - regression.qmd
    - dirichlet.qmd
    - priors.qmd
    - integrals.qmd
    - conjugate.qmd
  appendices:
    - notation.qmd
    - formulas.qmd
    - ledger.qmd

lang: en-GB

proofnotes:
  solutions: folded
  colours:
    prior: blue
    likelihood: orange
    posterior: green
    predictive: purple
    estimate: red
    truth: grey
    data: grey
