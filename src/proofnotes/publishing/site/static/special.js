// Gamma, beta and error functions, computed through their logarithms.
((M) => {
  const { of, float, fromLog } = M;
  const BERNOULLI = [1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6];
  const ASYMPTOTIC_FROM = 15;
  const isPole = (x) => x <= 0 && Number.isInteger(x);

  // Stirling's series, for x > 0, after the recurrence has moved x to where it is accurate.
  function logGamma(x) {
    let product = 1;
    for (; x < ASYMPTOTIC_FROM; x++) product *= x;
    const tail = BERNOULLI.reduce((sum, b, k) => sum + b / ((2 * k + 2) * (2 * k + 1) * x ** (2 * k + 1)), 0);
    return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + tail - Math.log(product);
  }

  function gamma(x) {
    if (isPole(x)) return of(NaN);
    if (x < 0) return M.div(of(Math.PI / Math.sin(Math.PI * x)), gamma(1 - x));
    return Number.isInteger(x) && x < 20 ? M.product(1, x - 1, of) : fromLog(logGamma(x));
  }

  function rising(x, count) {
    if (Number.isInteger(count) && count >= 0 && (count < 30 || x <= 0)) return M.product(0, count - 1, (k) => of(x + k));
    return M.div(gamma(x + count), gamma(x));
  }

  const binomial = (n, k) => (isPole(k + 1) ? of(0) : M.div(rising(n - k + 1, k), gamma(k + 1)));
  const beta = (a, b) => M.div(M.mul(gamma(a), gamma(b)), gamma(a + b));

  function polygamma(n, x) {
    if (isPole(x) || !(x > -1e6)) return of(NaN);
    const factorial = (k) => float(gamma(k + 1));
    let sum = 0;
    for (; x < ASYMPTOTIC_FROM + n; x++) sum += factorial(n) / x ** (n + 1);
    sum += (n ? factorial(n - 1) / x ** n : -Math.log(x)) + factorial(n) / (2 * x ** (n + 1));
    BERNOULLI.forEach((b, k) => (sum += (b * factorial(2 * k + n + 1)) / factorial(2 * k + 2) / x ** (2 * k + 2 + n)));
    return of(n % 2 ? sum : -sum);
  }

  // first + a1 / (b1 + a2 / (b2 + ...)), by Lentz's method. `term(k)` gives [ak, bk].
  function continuedFraction(first, term) {
    const safe = (value) => value || 1e-300;
    let [value, c, d] = [safe(first), safe(first), 0];
    for (let k = 1; k < 10000; k++) {
      const [a, b] = term(k);
      [c, d] = [safe(b + a / c), 1 / safe(b + a * d)];
      value *= c * d;
      if (Math.abs(c * d - 1) < 1e-15) return value;
    }
    return NaN;
  }

  // [lower, upper]. The smaller is computed, and the other is what is left.
  function incompleteGamma(s, x) {
    if (x === Infinity) return [gamma(s), of(0)];
    if (!(s > 0 && x >= 0)) return [of(NaN), of(NaN)];
    const front = fromLog(s * Math.log(x) - x);
    const rest = (part) => M.add(gamma(s), M.neg(part));
    if (x > s + 1) {
      const upper = M.div(front, of(continuedFraction(x + 1 - s, (k) => [k * (s - k), x + 2 * k + 1 - s])));
      return [rest(upper), upper];
    }
    let sum = 0;
    for (let k = 1, term = 1 / s; term > sum * 1e-17; term *= x / (s + k++)) sum += term;
    const lower = M.mul(front, of(sum));
    return [lower, rest(lower)];
  }

  // The integral of t^(a-1) (1-t)^(b-1) from 0 to x.
  function lowerBeta(a, b, x) {
    if (x > (a + 1) / (a + b + 2)) return M.add(beta(a, b), M.neg(lowerBeta(b, a, 1 - x)));
    const fraction = continuedFraction(1, (k) => {
      const j = Math.floor(k / 2);
      return [((k % 2 ? -(a + j) * (a + b + j) : j * (b - j)) * x) / ((a + k - 1) * (a + k)), 1];
    });
    return M.div(fromLog(a * Math.log(x) + b * Math.log1p(-x)), of(a * fraction));
  }

  function betainc(a, b, from, to) {
    if (!(a > 0 && b > 0)) return of(NaN);
    if (Math.min(from, to) > a / (a + b)) return betainc(b, a, 1 - to, 1 - from);
    return M.add(lowerBeta(a, b, to), M.neg(lowerBeta(a, b, from)));
  }

  const errorParts = (x) => incompleteGamma(0.5, x * x).map((part) => M.div(part, of(Math.sqrt(Math.PI))));

  const functions = {
    gamma, beta, binomial, polygamma, betainc,
    factorial: (n) => gamma(n + 1),
    loggamma: (x) => of(x > 0 ? logGamma(x) : NaN),
    RisingFactorial: rising,
    FallingFactorial: (x, count) => rising(x - count + 1, count),
    lowergamma: (s, x) => incompleteGamma(s, x)[0],
    uppergamma: (s, x) => incompleteGamma(s, x)[1],
    betainc_regularized: (a, b, from, to) => M.div(betainc(a, b, from, to), beta(a, b)),
    erf: (x) => M.mul(of(Math.sign(x)), errorParts(x)[0]),
    erfc: (x) => (x < 0 ? M.add(of(1), errorParts(x)[0]) : errorParts(x)[1]),
  };
  for (const [name, compute] of Object.entries(functions)) M[name] = (...args) => compute(...args.map(float));
})(proofnotes.numbers);
