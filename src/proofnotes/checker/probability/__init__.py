"""Steps in p(a | b), E, Var and Cov, judged against a graphical model."""
