// Arithmetic on numbers m * 2^e, where e has no bound, so densities never underflow on the way.
// An ordinary number keeps e = 0, and is as exact as JavaScript's own.
globalThis.proofnotes ??= {};

proofnotes.numbers = (() => {
  const LARGE = 2 ** 500;
  const ordinary = (m) => Math.abs(m) < LARGE && Math.abs(m) > 1 / LARGE;
  const scaled = (m, e) => m * 2 ** Math.trunc(e / 2) * 2 ** (e - Math.trunc(e / 2));

  function of(m, e = 0) {
    if (m === 0 || !Number.isFinite(m)) return { m, e: 0 };
    if (e === 0 && ordinary(m)) return { m, e };
    const shift = Math.round(Math.log2(Math.abs(m)));
    const unit = scaled(m, -shift);
    return Math.abs(e + shift) < 499 ? { m: scaled(unit, e + shift), e: 0 } : { m: unit, e: e + shift };
  }

  const float = ({ m, e }) => (e ? scaled(m, e) : m);
  const logAbs = ({ m, e }) => Math.log(Math.abs(m)) + e * Math.LN2;

  function fromLog(log, sign = 1) {
    if (Math.abs(log) < 300 || !(Math.abs(log) < 1e15)) return of(sign * Math.exp(log));
    const e = Math.round(log / Math.LN2);
    return of(sign * Math.exp(log - e * Math.LN2), e);
  }

  function plus(a, b) {
    if (a.m === 0 || !Number.isFinite(b.m)) return of(a.m + b.m, b.e);
    if (b.m === 0 || !Number.isFinite(a.m)) return of(a.m + b.m, a.e);
    const e = Math.max(a.e, b.e);
    return of(scaled(a.m, a.e - e) + scaled(b.m, b.e - e), e);
  }
  const times = (a, b) => of(a.m * b.m, a.e + b.e);

  function pow(base, exponent) {
    const power = float(exponent);
    const direct = float(base) ** power;
    if (base.m === 0 || power === 0 || (base.e === 0 && ordinary(direct))) return of(direct);
    return fromLog(power * logAbs(base), Math.sign(base.m) ** power);
  }

  const accumulate = (combine, empty) => (first, last, term) => {
    if (!(last - first < 1e6)) return of(NaN);
    let total = of(empty);
    for (let index = Math.ceil(first); index <= last; index++) total = combine(total, term(index));
    return total;
  };

  const M = {
    of, float, logAbs, fromLog, pow,
    add: (...terms) => terms.reduce(plus),
    mul: (...factors) => factors.reduce(times, of(1)),
    neg: ({ m, e }) => ({ m: -m, e }),
    div: (a, b) => of(b.m === 0 ? NaN : a.m / b.m, a.e - b.e),
    sum: accumulate(plus, 0),
    product: accumulate(times, 1),
    exp: (x) => fromLog(float(x)),
    log: (x) => of(x.m < 0 ? NaN : logAbs(x)),
    sqrt: (x) => pow(x, of(0.5)),
    Abs: ({ m, e }) => ({ m: Math.abs(m), e }),
    sign: ({ m }) => of(Math.sign(m)),
  };

  // These take and give ordinary numbers.
  const plain = {
    ceiling: Math.ceil, Max: Math.max, Min: Math.min,
    Mod: (a, b) => a - b * Math.floor(a / b),
    Heaviside: (x, middle = 0.5) => (x === 0 ? middle : Number(x > 0)),
    KroneckerDelta: (a, b) => Number(a === b),
  };
  for (const name of "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh floor".split(" ")) plain[name] = Math[name];
  for (const [name, compute] of Object.entries(plain)) M[name] = (...args) => of(compute(...args.map(float)));
  return M;
})();
