// Small matrices, as arrays of rows of ordinary numbers.
proofnotes.matrices = ((M) => {
  const filled = (rows, columns, entry) =>
    Array.from({ length: rows }, (_, i) => Array.from({ length: columns }, (_, j) => entry(i, j)));
  const identity = (size) => filled(size, size, (i, j) => Number(i === j));
  const times = (a, b) => filled(a.length, b[0].length, (i, j) => a[i].reduce((sum, each, k) => sum + each * b[k][j], 0));

  // Gaussian elimination with partial pivoting, of a and b side by side.
  function eliminated(a, b) {
    const rows = a.map((row, i) => [...row, ...b[i]]);
    let determinant = M.of(1);
    for (let k = 0; k < rows.length; k++) {
      let best = k;
      for (let i = k + 1; i < rows.length; i++) if (Math.abs(rows[i][k]) > Math.abs(rows[best][k])) best = i;
      [rows[k], rows[best]] = [rows[best], rows[k]];
      determinant = M.mul(determinant, M.of(best === k ? rows[k][k] : -rows[k][k]));
      for (const row of rows.slice(k + 1)) {
        const factor = row[k] && row[k] / rows[k][k];
        for (let j = k; j < row.length; j++) row[j] -= factor * rows[k][j];
      }
    }
    return { rows, determinant };
  }

  function solve(a, b) {
    const { rows } = eliminated(a, b);
    const size = a.length;
    const solution = rows.map((row) => row.slice(size));
    for (let i = size - 1; i >= 0; i--) {
      solution[i] = solution[i].map((value, j) => {
        for (let k = i + 1; k < size; k++) value -= rows[i][k] * solution[k][j];
        return value / rows[i][i];
      });
    }
    return solution;
  }

  const inverse = (a) => solve(a, identity(a.length));

  function power(a, exponent) {
    if (!Number.isInteger(exponent)) return filled(a.length, a.length, () => NaN);
    if (exponent <= 0) return exponent ? power(inverse(a), -exponent) : identity(a.length);
    const half = power(times(a, a), Math.floor(exponent / 2));
    return exponent % 2 ? times(a, half) : half;
  }

  // Indices count from 1. One index into a row or a column picks an entry.
  function member(whole, ...indices) {
    const array = indices.length === 1 && Array.isArray(whole[0]) ? whole.flat() : whole;
    return indices.reduce((part, index) => part?.[index - 1], array) ?? NaN;
  }

  return {
    identity, times, solve, inverse, power, member,
    zeros: (rows, columns) => filled(rows, columns, () => 0),
    add: (...terms) => filled(terms[0].length, terms[0][0].length, (i, j) => terms.reduce((sum, a) => sum + a[i][j], 0)),
    scale: (factor, a) => a.map((row) => row.map((each) => M.float(factor) * each)),
    transpose: (a) => filled(a[0].length, a.length, (i, j) => a[j][i]),
    diag: (column) => filled(column.length, column.length, (i, j) => (i === j ? column[i][0] : 0)),
    join: (blocks) => blocks.flatMap((band) => band[0].map((_, i) => band.flatMap((block) => block[i]))),
    trace: (a) => M.of(a.reduce((sum, row, i) => sum + row[i], 0)),
    det: (a) => eliminated(a, a.map(() => [])).determinant,
    norm: (a) => M.of(Math.hypot(...a.flat())),
  };
})(proofnotes.numbers);
