"""Linear regression: least squares, ridge, and the posterior that contains them both."""

from sympy import Identity, ZeroMatrix

from derivations.symbols import J, N, Sigma, X, next_target, sigma, tau, w, x_star, y
from proofnotes import (
    Derivation,
    Distribution,
    Model,
    MultivariateNormal,
    Node,
    Normal,
    derivation,
    differentiate,
    drop_terms,
    gather,
    integrate,
    keep_kernel,
    rescale,
    solve_for,
    take_logs,
    use_model,
)

SQUARES = "(y - X*w).T * (y - X*w)"
FULL_RANK = [J <= N, "full_rank(X)"]


def regression_model(prior_covariance: object) -> Model:
    return Model(
        {
            w: MultivariateNormal(ZeroMatrix(J, 1), prior_covariance),
            y: MultivariateNormal(X * w, sigma**2 * Identity(N)),
            next_target: Normal(x_star.T * w, sigma**2),
        }
    )


ROUND_PRIOR = regression_model(tau**2 * Identity(J))
ANY_PRIOR = regression_model(Sigma)


@derivation("The slope of the sum of squares")
def slope(d: Derivation) -> Node:
    d.start("Sum((y[i] - (X*w)[i])**2, (i, 1, N))")
    d.equals(SQUARES, "the squared length of the residuals")
    d.highlight("Sum((y[i] - (X*w)[i])**2, (i, 1, N))", "orange")
    d.start(f"Derivative({SQUARES}, w)")
    gradient = d.apply(differentiate, "multiply out, then differentiate")
    d.highlight(SQUARES, "orange")
    return gradient


@derivation("Least squares", given=FULL_RANK)
def least_squares(d: Derivation) -> Node:
    d.start("slope() = ZeroMatrix(J, 1)")
    d.equivalent("X.T*X*w = X.T*y", "the normal equations", label="eq-normal-equations")
    d.apply(solve_for(w), "full rank makes XᵀX invertible")
    weights = d.minimiser(SQUARES, w, "a bowl has one lowest point", label="eq-least-squares")
    d.highlight(SQUARES, "orange")
    return weights


@derivation("Gaussian maximum likelihood is least squares")
def gaussian_mle(d: Derivation) -> Node:
    squares = "Sum((y[i] - (X*w)[i])**2, (i, 1, N))"
    d.maximise("Product(Normal((X*w)[i], sigma**2).density(y[i]), (i, 1, N))", over=w)
    d.same_maximiser("Sum(log(Normal((X*w)[i], sigma**2).density(y[i])), (i, 1, N))", "take logs")
    d.equals(
        f"-N/2 * log(2*pi*sigma**2) - 1/(2*sigma**2) * {squares}", "the log of a normal density"
    )
    d.apply(drop_terms(w), "the first term has no w")
    loss = d.apply(rescale(squares), "a negative factor swaps max and min", label="eq-gaussian-mle")
    d.highlight(squares, "orange")
    return loss


def penalised_loss(d: Derivation, label: str) -> Node:
    d.maximise("p(w | y)", over=w)
    d.proportional("p(y | w) * p(w)", w, "Bayes' rule")
    d.apply(use_model, "our likelihood and our prior")
    d.apply(keep_kernel(w), "drop the factors without w")
    d.apply(take_logs, "take logs")
    loss = d.apply(rescale(SQUARES), "multiply by −2σ²", label=label)
    d.highlight(SQUARES, "orange")
    return loss


@derivation("MAP is ridge regression", model=ROUND_PRIOR)
def ridge_penalty(d: Derivation) -> Node:
    loss = penalised_loss(d, "eq-ridge-loss")
    return d.define("rho", d.coefficient(loss, "w.T*w"), "the ridge penalty", label="eq-penalty")


@derivation("The ridge weights")
def ridge(d: Derivation) -> Node:
    d.use(ridge_penalty)
    weights = d.minimiser(
        f"{SQUARES} + rho * w.T*w", w, "set the gradient to zero", label="eq-ridge"
    )
    d.highlight(SQUARES, "orange")
    return weights


@derivation("The penalty of any Gaussian prior", model=ANY_PRIOR)
def general_penalty(d: Derivation) -> Node:
    return penalised_loss(d, "eq-general-penalty")


@derivation("Not every Gaussian prior gives ridge", given=["positive_definite(Sigma)"])
def not_always_ridge(d: Derivation) -> None:
    d.pitfall(
        "proportional(w.T * Sigma.inv() * w, w.T * w, w)",
        "no single ρ fits unless Σ is a multiple of the identity",
    )


@derivation("A penalty for each weight", given=["forall(v[j] > 0, (j, 1, J))"])
def penalty_per_weight(d: Derivation) -> Node:
    d.start("sigma**2 * w.T * diag(v).inv() * w")
    return d.equals("Sum(sigma**2 / v[j] * w[j]**2, (j, 1, J))", "invert the diagonal")


@derivation("Completing the square", given=["positive_definite(S)"])
def completed_square(d: Derivation) -> Node:
    d.start("-1/2 * (w - mu).T * S.inv() * (w - mu)")
    d.equals(
        "-1/2 * w.T*S.inv()*w + w.T*S.inv()*mu - 1/2 * mu.T*S.inv()*mu",
        "multiply out; S is symmetric",
    )
    return d.apply(drop_terms(w), "the last term has no w", label="eq-completed-square")


@derivation("The posterior of the weights", model=ANY_PRIOR)
def posterior(d: Derivation) -> Distribution:
    d.start("p(w | y)")
    d.proportional("p(y | w) * p(w)", w, "Bayes' rule")
    d.apply(use_model, "our likelihood and our prior")
    d.apply(keep_kernel(w), "drop the factors without w")
    d.apply(gather(w), "gather the powers of w")
    law = d.match_kernel(w, "complete the square", names=["mu", "S"], label="eq-weights")
    d.highlight(SQUARES, "orange")
    return law


@derivation("The prediction at a new input", model=ANY_PRIOR)
def predictive(d: Derivation) -> Distribution:
    d.use(posterior)
    d.start("p(next_target | y)")
    d.equals("Integral(p(next_target | w) * p(w | y), w)", "average over the weights")
    d.apply(use_model, "the noise, and the posterior")
    d.apply(integrate, "a Gaussian integral", label="eq-regression-predictive")
    return d.distribution()


@derivation("The residuals are orthogonal to every column", given=FULL_RANK)
def orthogonal_residuals(d: Derivation) -> Node:
    d.start("X.T * (y - X * least_squares())")
    d.equals("X.T*y - X.T*X * (X.T*X).inv() * X.T*y", "multiply out")
    return d.equals("ZeroMatrix(J, 1)", "XᵀX cancels its inverse")


@derivation("The posterior mean is the ridge estimate")
def mean_is_ridge(d: Derivation) -> Node:
    d.use(ridge_penalty)
    d.start("1/sigma**2 * (1/sigma**2 * X.T*X + 1/tau**2 * Identity(J)).inv() * X.T*y")
    d.equals("(X.T*X + sigma**2/tau**2 * Identity(J)).inv() * X.T*y", "take σ² inside the inverse")
    return d.equals("(X.T*X + rho * Identity(J)).inv() * X.T*y", "the ridge penalty")


@derivation("Ridge with more weights than observations")
def dual_ridge(d: Derivation) -> Node:
    d.use(ridge_penalty)
    d.claim(
        "(X.T*X + rho*Identity(J)) * X.T = X.T * (X*X.T + rho*Identity(N))", "multiply both out"
    )
    d.start("(X.T*X + rho*Identity(J)).inv() * X.T*y")
    return d.equals("X.T * (X*X.T + rho*Identity(N)).inv() * y", "invert both brackets")
