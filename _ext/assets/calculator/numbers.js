// One number as people type it, and as the calculator writes it.
const pchNumbers = (() => {
  const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";
  const LEVEL = "0123456789-";
  const POWERS = { "": 0, "%": -2, percent: -2, k: 3, thousand: 3, m: 6, million: 6, b: 9, bn: 9, billion: 9, trillion: 12 };
  const NUMBER = new RegExp(
    String.raw`^(?<sign>[+-]?)(?<digits>[.,]?\d[\d.,]*)(?:e(?<power>[+-]?\d+))?(?<unit>${Object.keys(POWERS).join("|")})$`,
  );
  const UNREAD = "Type one number, in figures.";

  // The digits with a decimal point and no other mark. "1,000" is a thousand only where it stands alone.
  function pointed(digits, alone) {
    const grouped = /^[1-9]\d{0,2}([.,])\d{3}$/.exec(digits);
    if (grouped?.[1] === (alone ? "." : ",")) {
      const [whole, rest] = digits.split(grouped[1]);
      throw new RangeError(`Is ${digits} meant as ${whole}${rest} or as ${Number(`${whole}.${rest}`)}? Type it that way.`);
    }
    if (grouped) return digits.replace(",", "");
    if (/^[1-9]\d*,0+$/.test(digits)) throw new RangeError(`Is a digit of ${digits} missing, or extra?`);
    if (/^\d*[.,]?\d*$/.test(digits)) return digits.replace(",", ".");
    if (/^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(digits)) return digits.replaceAll(",", "");
    if (/^[1-9]\d{0,2}(\.\d{3})+(,\d*)?$/.test(digits)) return digits.replaceAll(".", "").replace(",", ".");
    throw new RangeError(UNREAD);
  }

  function single(text) {
    const found = NUMBER.exec(text)?.groups;
    if (!found) throw new RangeError(UNREAD);
    const { sign, digits, power = "", unit } = found;
    return Number(`${sign}${pointed(digits, !power && !unit)}e${Number(power) + POWERS[unit]}`);
  }

  /** The number, or a RangeError that says what to type. */
  function read(typed) {
    const text = typed
      .replace(/[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+/g, (raised) => `^${[...raised].map((sign) => LEVEL[RAISED.indexOf(sign)]).join("")}`)
      .normalize("NFKC")
      .toLowerCase()
      .replaceAll("−", "-")
      .replace(/(?:weight|parameter|example|sample|row)s?$/, "")
      .replace(/(?<=\d)[ _'’](?=\d{3}(?!\d))/g, "")
      .replace(/(?<![\d\s])\s+|\s+(?![\d\s])/g, "")
      .replace(/(?:^|[x×*·])10(?:\^|\*\*)[({]?([+-]?\d+)[)}]?/, (_, power, at) => `${at ? "" : 1}e${power}`);
    const [top, bottom = "1", ...more] = text.split(/\/|in/);
    const value = single(top) / single(bottom);
    if (more.length || Number.isNaN(value)) throw new RangeError(UNREAD);
    return value;
  }

  const raised = (power) => [...String(power)].map((sign) => RAISED[LEVEL.indexOf(sign)]).join("");

  /** In full from a millionth to a million million, and otherwise with a power of ten. */
  function written(value) {
    if (value >= 1e-6 && value < 1e12) return value.toLocaleString("en-GB", { maximumSignificantDigits: 15 });
    const [digits, power] = value.toExponential().split("e");
    return `${digits === "1" ? "" : `${digits} × `}10${raised(Number(power))}`;
  }

  /** To three figures, by Math.ceil or Math.floor. The last bits of a float don't tip it. */
  function rounded(value, round) {
    const [digits, power] = value.toExponential(11).split("e");
    return Number(`${round(Number(`${digits}e2`))}e${power - 2}`);
  }

  return { read, written, rounded, raised };
})();
