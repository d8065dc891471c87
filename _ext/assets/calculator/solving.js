// Solves the formulas that the build writes from sympy, for the sample size or for the tolerance.
const pchSolving = (() => {
  const LOG_ROOT_TWO_PI = Math.log(2 * Math.PI) / 2;
  // Above any sample size that the form's ranges can ask for.
  const FARTHEST = 1e40;
  const STRIDE = 1.25;

  // log Gamma(x) less Stirling's (x - 1/2) log x - x + log sqrt(2 pi).
  function stirlingError(x) {
    if (x < 30) return stirlingError(x + 1) + (x + 0.5) * Math.log1p(1 / x) - 1;
    return 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5) - 1 / (1680 * x ** 7);
  }

  // Stirling's formula for each of the three gammas, with their large terms cancelled by hand.
  function logBeta(a, b) {
    const errors = stirlingError(a) + stirlingError(b) - stirlingError(a + b);
    return LOG_ROOT_TWO_PI + Math.log(1 / a + 1 / b) / 2 - a * Math.log1p(b / a) - b * Math.log1p(a / b) + errors;
  }

  // Near the centre, Phi = 1/2 + phi (z + z^3/3 + z^5/15 + ...). Further out, Laplace's continued fraction.
  function logNormalTail(z) {
    if (z < 0) return Math.log1p(-Math.exp(logNormalTail(-z)));
    const logDensity = -(z ** 2) / 2 - LOG_ROOT_TWO_PI;
    let nested = z;
    for (let k = 100; k > 0; k--) nested = z + (z < 2 ? (nested * z ** 2) / (2 * k + 1) : k / nested);
    return z < 2 ? Math.log(0.5 - Math.exp(logDensity) * nested) : logDensity - Math.log(nested);
  }

  // The least point from which `holds` is true up to `high`. A bound may dip again far below it.
  function lastCrossing(holds, high, snap) {
    let low;
    while ((low = snap(high / STRIDE)) > 1 / FARTHEST && holds(low)) high = low;
    for (let middle; low < (middle = snap((low + high) / 2)) && middle < high; ) {
      if (holds(middle)) high = middle;
      else low = middle;
    }
    return high;
  }

  function root({ size, logRisk }, given, unknown) {
    // The allowance keeps the rounding of 0.1 squared from adding an example.
    const enough = (at) => (size ? at.n >= size(at) * (1 - 1e-14) : logRisk(at) <= Math.log(at.delta));
    const holds = (value) => enough({ ...given, [unknown]: value });
    if (unknown === "n") return lastCrossing(holds, FARTHEST, Math.floor);
    return holds(1 - 1e-12) ? lastCrossing(holds, 1, Number) : NaN;
  }

  /** `{ value }` of the unknown, which is "n" or "epsilon", or else `{ reason }`. */
  function solve(answer, given, unknown) {
    // A comparison with NaN is false, so a refusal that needs the unknown waits for it.
    const refusal = (value) => answer.refusals.find(([applies]) => applies({ ...given, [unknown]: value }))?.[1];
    const value = refusal(NaN) ? NaN : root(answer, given, unknown);
    const reason = refusal(value) ?? (Number.isNaN(value) && "It says nothing with so few examples.");
    return reason ? { reason } : { value };
  }

  const answers = pchFormulas({ logBeta, logNormalTail });
  return { solveAll: (given, unknown) => answers.map((answer) => solve(answer, given, unknown)) };
})();
