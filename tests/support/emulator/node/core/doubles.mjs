// The RP2350's coprocessor for doubles, which the library does not model as the chip has it. The
// Pico SDK writes two operands, takes some steps and reads a result. Here the result comes straight
// from the operands, and the steps do nothing.
import { PC } from './operations.mjs';

const double = new Float64Array(1), single = new Float32Array(double.buffer);
const halves = new Uint32Array(double.buffer);
const clamped = (value, least, most) => Math.min(most, Math.max(least, value || 0));
const NTDC = 0x440, NRDC = 0x460; // the steps that truncate and round to a whole number
let x = 0, y = 0, whole = Math.trunc;

export const isForDoubles = (op, rest) => (op & 0xec00) === 0xec00 && (rest & 0xf00) === 0x400;

/** Returns false for an instruction that is not known. `regs` is the library's M33Registers. */
export function executeForDoubles(regs, op, rest) {
  const { r } = regs, low = rest >> 12, high = op & 15, form = rest & 255;
  if ((op & 0xfff0) === 0xec40) return write(form, r[low], r[high]);
  if ((op & 0xfff0) === 0xec50) {
    const results = { 0x10: x + y, 0x30: x - y, 0x50: x * y, 0x70: x / y, 0x90: Math.sqrt(x), 0xb0: x };
    double[0] = results[form] ?? 0; // The other forms only feed the steps.
    [r[low], r[high]] = halves;
  } else if (rest & 16) {
    const word = op === 0xfe10 && form === 0x30 ? 0 : op === 0xee10 ? readWord(form) : undefined;
    if (word === undefined) return false;
    if (low === PC) regs.xpsr = (regs.xpsr & 0x0fffffff) | (word & 0xf0000000);
    else r[low] = word;
  } else if (op === 0xee80 && (rest === NTDC || rest === NRDC)) {
    whole = rest === NTDC ? Math.trunc : Math.round;
  }
  return true;
}

function write(form, low, high) {
  halves.set([low, high]);
  if (form === 0x10 || form === 0x80) [x] = double;
  else if (form === 0x11) [y] = double;
  else if (form === 0x12) [x, y] = single;
  else if (form === 0x60 || form === 0x70) [x, y] = [form === 0x70 ? low | 0 : low, 0];
  else return [0x20, 0x30, 0x40, 0x50].includes(form); // steps of a product, quotient or root
  return true;
}

function readWord(form) {
  single[0] = x;
  return {
    0x30: (x === y ? 0b0110 : x > y ? 0b0010 : x < y ? 0 : 0b0001) << 28, // as the flags N, Z, C and V
    0xb2: halves[0],
    0x13: clamped(whole(x), -(2 ** 31), 2 ** 31 - 1),
    0x33: clamped(whole(x), 0, 2 ** 32 - 1),
  }[form];
}
