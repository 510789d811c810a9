"""Rewritings of SymPy expressions that SymPy lacks, or does in a form no one would teach."""

from collections import defaultdict

import sympy
from sympy import Add, Expr, Mul, Product, Sum


def logs_expanded(expr: Expr) -> Expr:
    """Logs of products and powers, taken apart."""
    return expr.replace(sympy.log, log_of)


def constant_logs_joined(expr: Expr) -> Expr:
    """log(2 pi), which taking logs apart would leave as log 2 + log pi."""

    def joined(*terms: Expr) -> Expr:
        numbers: dict[Expr, Expr] = defaultdict(lambda: sympy.S.One)
        others = []
        for term in terms:
            logs = [f for f in Mul.make_args(term) if isinstance(f, sympy.log) and f.is_number]
            if logs:
                numbers[term / logs[0]] *= logs[0].args[0]
            else:
                others.append(term)
        return Add(*others, *(weight * sympy.log(each) for weight, each in numbers.items()))

    return expr.replace(Add, joined)


def numbers_in_front(expr: Expr) -> Expr:
    """2 (x - m), which SymPy multiplies out, wherever it is a factor or a summand."""

    def with_content(part: Expr) -> list[Expr]:
        content, rest = part.primitive() if isinstance(part, Add) else (sympy.S.One, part)
        return [content, rest] if content != 1 and content.is_Integer else [part]

    def product(*factors: Expr) -> Expr:
        parts = [each for factor in factors for each in with_content(factor)]
        return Mul(*parts) if len(parts) > 2 else Mul(*factors, evaluate=False)

    def total(body: Expr, *limits: sympy.Tuple) -> Expr:
        *content, rest = with_content(body)
        return Mul(*content) * Sum(rest, *limits)

    return expr.replace(Sum, total).replace(Mul, product)


def log_of(expr: Expr) -> Expr:
    if isinstance(expr, Mul):
        return Add(*map(log_of, expr.args))
    if isinstance(expr, sympy.exp):
        return expr.args[0]
    if isinstance(expr, sympy.Pow):
        return expr.exp * log_of(expr.base)
    if isinstance(expr, Product):
        return Sum(log_of(expr.function), *expr.limits)
    return sympy.log(expr)


def sums_split(expr: Expr) -> Expr:
    """Each sum taken term by term, with constants in front."""
    return expr.replace(lambda part: isinstance(part, Sum), _split_sum)


def _split_sum(total: Sum) -> Expr:
    body = total.function
    for index, lower, upper in total.limits:
        parts = [term.as_independent(index, as_Add=False) for term in _terms(body, index)]
        count = upper - lower + 1
        body = Add(
            *(
                constant * (count if varying == 1 else Sum(varying, (index, lower, upper)))
                for constant, varying in parts
            )
        )
    return body


def deltas_summed(expr: Expr) -> Expr:
    """The sum over i of f(i) times the delta of i and j, as f(j)."""

    def summed(total: Sum) -> Expr:
        if len(total.limits) > 1 or not total.has(sympy.KroneckerDelta):
            return total
        index, kept, picked = total.variables[0], [], []
        for term in Add.make_args(sympy.expand_mul(total.function)):
            deltas = (
                each for each in Mul.make_args(term) if isinstance(each, sympy.KroneckerDelta)
            )
            others = [set(each.args[:2]) - {index} for each in deltas if index in each.args]
            if others:
                picked.append(term.subs(index, others[0].pop()))
            else:
                kept.append(term)
        rest = Sum(Add(*kept), *total.limits) if kept else 0
        return Add(*picked, rest) if picked else total

    return expr.replace(lambda part: isinstance(part, Sum), summed)


def polynomial_part(product: Expr, x: sympy.Symbol) -> Expr:
    return Mul(*(each for each in Mul.make_args(product) if each.has(x) and each.is_polynomial(x)))


def _terms(expr: Expr, symbol: sympy.Basic) -> list[Expr]:
    """The terms of a sum, with factors that are free of the symbol distributed over them."""
    found = []
    for term in Add.make_args(expr):
        constant, varying = term.as_independent(symbol, as_Add=False)
        inner = _terms(varying, symbol) if isinstance(varying, Add) else [varying]
        found += [constant * each for each in inner]
    return found


def expanded_in(expr: Expr, symbol: sympy.Basic) -> dict[Expr, Expr]:
    """The coefficient of each term in the symbol. Brackets that are free of it stay whole."""
    coefficients: dict[Expr, Expr] = defaultdict(lambda: sympy.S.Zero)
    for constant, varying in _expansion(expr, symbol):
        coefficients[varying] += constant
    return {term: coefficient for term, coefficient in coefficients.items() if coefficient != 0}


def _expansion(expr: Expr, symbol: sympy.Basic) -> list[tuple[Expr, Expr]]:
    one = sympy.S.One
    if not expr.has(symbol):
        return [(expr, one)]
    if isinstance(expr, Add):
        return [pair for term in expr.args for pair in _expansion(term, symbol)]
    if isinstance(expr, Sum):
        inner = expanded_in(expr.function, symbol).items()
        if not any(term.has(*expr.variables) for term, _ in inner):
            return [(sums_split(Sum(constant, *expr.limits)), term) for term, constant in inner]
    is_power = isinstance(expr, sympy.Pow) and expr.exp.is_Integer and 1 < expr.exp < 9
    if not (is_power or isinstance(expr, Mul)):
        return [(one, expr)]
    pairs = [(one, one)]
    for factor in [expr.base] * expr.exp if is_power else expr.args:
        pairs = [(c * d, s * t) for c, s in pairs for d, t in _expansion(factor, symbol)]
    return pairs


def powers_collected(expr: Expr) -> Expr:
    """One power of each base, one exponential and one product over each range."""
    joined = sympy.powsimp(expr, combine="exp", deep=True, force=True)
    factors = Mul.make_args(joined.replace(sympy.exp, lambda power: sympy.exp(shortest(power))))
    bodies: dict[tuple[sympy.Tuple, ...], Expr] = defaultdict(lambda: sympy.S.One)
    for factor in factors:
        if isinstance(factor, Product):
            bodies[factor.limits] *= factor.function
    products = [
        Product(sympy.powsimp(body, force=True), *limits) for limits, body in bodies.items()
    ]
    return Mul(*(each for each in factors if not isinstance(each, Product)), *products)


def shortest(expr: Expr) -> Expr:
    return min(expr, factored(expr), key=sympy.count_ops)


def kernel_in(expr: Expr, symbol: sympy.Basic) -> Expr:
    """Only what depends on the symbol, with each base once."""
    logs = expanded_in(log_of(expr), symbol)
    logs.pop(sympy.S.One, None)
    powers = {term.args[0]: power for term, power in logs.items() if isinstance(term, sympy.log)}
    ranged = [(term, weight) for term, weight in logs.items() if isinstance(term, Sum)]
    rest = Add(
        *(weight * term for term, weight in logs.items() if not isinstance(term, sympy.log | Sum))
    )
    products = [
        Product(_exp_of(weight * term.function, symbol), *term.limits) for term, weight in ranged
    ]
    kernel = Mul(*(base**power for base, power in powers.items()), *products)
    return powers_collected(kernel) * sympy.exp(_collected(rest, symbol))


def _exp_of(log: Expr, symbol: sympy.Basic) -> Expr:
    terms = expanded_in(log, symbol).items()
    return Mul(
        *(
            term.args[0] ** weight if isinstance(term, sympy.log) else sympy.exp(weight * term)
            for term, weight in terms
            if term != 1
        )
    )


def _collected(expr: Expr, symbol: sympy.Basic) -> Expr:
    return Add(*(Mul(weight, term) for term, weight in expanded_in(expr, symbol).items()))


def simplified(expr: Expr) -> Expr:
    """Gamma functions cancelled, and the rest factored. Quick, unlike `sympy.simplify`."""
    expr = expr.replace(Sum, lambda body, *limits: Sum(simplified(body), *limits))
    in_gammas = expr.replace(
        sympy.beta, lambda a, b: sympy.gamma(a) * sympy.gamma(b) / sympy.gamma(a + b)
    )
    candidates = [expr]
    if in_gammas.has(sympy.gamma, sympy.binomial, sympy.factorial):
        candidates.append(sympy.gammasimp(in_gammas))
    if expr.has(sympy.sin, sympy.cos, sympy.tan, sympy.sinh, sympy.cosh, sympy.tanh):
        candidates.append(sympy.trigsimp(expr))
    candidates = [powers_collected(each) for each in candidates]
    return min([*map(factored, candidates), *candidates], key=_complexity)


def _complexity(expr: Expr) -> tuple[int, int]:
    return len(expr.atoms(sympy.gamma, sympy.beta)), sympy.count_ops(expr)


def factored(expr: Expr) -> Expr:
    """`sympy.factor`, which here leaves exponents, functions and sums as they are."""
    stand_ins: dict[Expr, Expr] = {}

    def hide(part: Expr) -> Expr:
        if isinstance(part, Add | Mul) or (isinstance(part, sympy.Pow) and part.exp.is_Integer):
            return part.func(*map(hide, part.args))
        return (
            part if part.is_Atom else stand_ins.setdefault(part, sympy.Symbol(f"_{len(stand_ins)}"))
        )

    return sympy.factor(hide(expr)).xreplace({symbol: part for part, symbol in stand_ins.items()})
