// The operations of a printed per-frame program for which JavaScript has no equivalent with the same semantics.

const floatScratch = new Float32Array(1);
const bitsScratch = new Uint32Array(floatScratch.buffer);

/**
 * Returns the bits of the nearest 32-bit float.
 * @param {number} value
 */
export function encodeFloat(value) {
  floatScratch[0] = value;
  return bitsScratch[0];
}

/** @param {number} bits */
export function decodeFloat(bits) {
  bitsScratch[0] = bits;
  return floatScratch[0];
}

/**
 * Converts a float as WGSL does. The upper bound is the greatest 32-bit float that fits, and NaN becomes 0.
 * @param {number} value
 */
export function saturateToInt(value) {
  return Math.min(Math.max(value, -2147483648), 2147483520) | 0;
}

/**
 * Like `saturateToInt`.
 * @param {number} value
 */
export function saturateToUint(value) {
  return Math.min(Math.max(value, 0), 4294967040) >>> 0;
}

/**
 * Unlike `Math.min`, it ignores a NaN.
 * @param {number} left
 * @param {number} right
 */
export function selectMin(left, right) {
  return right < left || Number.isNaN(left) ? right : left;
}

/**
 * Unlike `Math.max`, it ignores a NaN.
 * @param {number} left
 * @param {number} right
 */
export function selectMax(left, right) {
  return right > left || Number.isNaN(left) ? right : left;
}

/** @param {number} value */
export function roundTiesEven(value) {
  const isTie = Math.abs(value % 1) === 0.5;
  return isTie ? 2 * Math.round(value / 2) : Math.round(value);
}

/**
 * IEEE 754's `pow`, which is 1 in the cases where `**` is NaN for a base of 1 or -1 and an exponent that is not finite.
 * @param {number} base
 * @param {number} exponent
 */
export function raiseToPower(base, exponent) {
  const isOne = base === 1 || (base === -1 && Math.abs(exponent) === Infinity);
  return isOne ? 1 : base ** exponent;
}

/** @param {number} bits */
export function countOnes(bits) {
  let count = 0;
  for (let index = 0; index < 32; index++) count += (bits >>> index) & 1;
  return count;
}

/** @param {number} bits */
export function reverseBits(bits) {
  let reversed = 0;
  for (let index = 0; index < 32; index++) reversed = (reversed << 1) | ((bits >>> index) & 1);
  return reversed;
}
