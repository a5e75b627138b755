// Decodes the floating-point instructions of a Cortex-M33, several of which rp2350js lacks. They
// round to nearest, and set no flags for exceptions.
import * as m from './memory.mjs';
import { ADDRESS, bitOf, passes, PC, read, reg, setReg, write } from './operations.mjs';
import { add, and, choose, f32, isZero, load, or, set, store } from './wasm.mjs';

const { state, setState, FPSCR } = m;
const DIVISION_CYCLES = 14, MULTIPLY_ADD_CYCLES = 3;

const bits = (number) => load(m.FLOAT_REGISTERS + 4 * number);
const setBits = (number, value) => store(m.FLOAT_REGISTERS + 4 * number, 0, value);
const float = (number) => f32.fromBits(bits(number));
const setFloat = (number, value) => setBits(number, f32.bits(value));

const halfAway = (x) => f32.trunc(f32.add(x, f32.copySign(f32.constant(0.49999997), x)));
const ROUNDINGS = [halfAway, f32.nearest, f32.ceil, f32.floor];

export function decodeFloat(it, fields) {
  const { op, rest, n, t, s } = fields, isDouble = rest & 0x100;
  const number = (four, one) => (isDouble ? 2 * (four | (one << 4)) : 2 * four + one);
  const d = number(t, (op >> 6) & 1), a = number(n, (rest >> 7) & 1), b = number(s, (rest >> 5) & 1);
  if ((op & 0xffe0) === 0xec40) { // VMOV of two registers
    if (op & 16) return [setReg(t, bits(b)), setReg(n, bits(b + 1))];
    return [setBits(b, reg(t)), setBits(b + 1, reg(n))];
  }
  if (op < 0xee00) return op & 0x180 ? transfer(it, fields, d) : null;
  if (isDouble) return null;
  if (op >> 8 === 0xee) return rest & 16 ? move(op, t, a) : arithmetic(it, fields, d, float(a), b);
  if (op >> 8 !== 0xfe) return null;

  const x = float(a), y = float(b);
  if (!(op & 0x80)) return setBits(d, choose(passes([0, 6, 10, 12][(op >> 4) & 3]), bits(a), bits(b)));
  if ((op & 0xb0) === 0x80) { // VMAXNM and VMINNM
    const extreme = (rest & 64 ? f32.min : f32.max)(x, y);
    return setFloat(d, choose(f32.ne(x, x), y, choose(f32.ne(y, y), x, extreme)));
  }
  if ((op & 0xb8) !== 0xb8) return null;
  const whole = ROUNDINGS[op & 3](y); // VCVT and VRINT
  return op & 4 ? setBits(d, (rest & 128 ? f32.toSigned : f32.toUnsigned)(whole)) : setFloat(d, whole);
}

function transfer(it, { op, rest, n }, first) {
  const isOne = (op & 0x120) === 0x100, step = (op & 0x80 ? 4 : -4) * (rest & 255);
  const count = isOne ? 1 + ((rest >> 8) & 1) : rest & 255;
  if (first + count > 32) return null;
  it.cycles += count;
  return [
    set(ADDRESS, add(n === PC ? it.alignedPc : reg(n), op & 0x100 ? step : 0)),
    Array.from({ length: count }, (_, index) => {
      const address = add(ADDRESS, 4 * index), number = first + index;
      return op & 16 ? setBits(number, read(address, 4)) : write(address, 4, bits(number));
    }),
    op & 32 ? setReg(n, add(reg(n), step)) : [],
  ];
}

function move(op, core, single) {
  if (!(op & 0xe0)) return op & 16 ? setReg(core, bits(single)) : setBits(single, reg(core));
  if (op === 0xeee1) return setState(FPSCR, reg(core));
  if (op !== 0xeef1) return null;
  if (core !== PC) return setReg(core, state(FPSCR));
  return [
    setState(m.SIGN, state(FPSCR)),
    setState(m.RESULT, isZero(bitOf(state(FPSCR), 30))),
    setState(m.CARRY, bitOf(state(FPSCR), 29)),
    setState(m.OVERFLOW, choose(bitOf(state(FPSCR), 28), -1, 0)),
  ];
}

function arithmetic(it, fields, d, x, b) {
  const kind = (fields.op >> 4) & 11, y = float(b);
  const signed = (value) => (fields.rest & 64 ? f32.neg(value) : value);
  const addend = kind & 1 ? f32.neg(float(d)) : float(d);
  switch (kind) {
    case 0: case 1: // VMLA, VMLS, VNMLS and VNMLA
      it.cycles = MULTIPLY_ADD_CYCLES;
      return setFloat(d, f32.add(addend, signed(f32.mul(x, y))));
    case 9: case 10: // the same, fused
      it.cycles = MULTIPLY_ADD_CYCLES;
      return setFloat(d, f32.multiplyAdd(signed(x), y, addend));
    case 2: return setFloat(d, signed(f32.mul(x, y)));
    case 3: return setFloat(d, f32.add(x, signed(y)));
    case 8:
      it.cycles = DIVISION_CYCLES;
      return setFloat(d, f32.div(x, y));
    default: return oneOperand(it, fields, d, b);
  }
}

function oneOperand(it, { rest, n, s }, d, b) {
  const x = float(b), bit7 = rest & 128;
  if (!(rest & 64)) { // VMOV of a constant
    return setBits(d, ((n >> 3) << 31) | (n & 4 ? 0x3e000000 : 0x40000000) | ((n & 3) << 23) | (s << 19));
  }
  const toWhole = n & 1 ? f32.toUnsigned : f32.toSigned;
  const fromWhole = n & 1 ? f32.fromUnsigned : f32.fromSigned;
  const scale = f32.constant(2 ** (32 - b)); // of a fixed-point number
  switch (n) {
    case 0: return setFloat(d, bit7 ? f32.abs(x) : x);
    case 1:
      if (bit7) it.cycles = DIVISION_CYCLES;
      return setFloat(d, bit7 ? f32.sqrt(x) : f32.neg(x));
    case 4: case 5: return compare(float(d), n === 5 ? f32.constant(0) : x);
    case 6: return setFloat(d, bit7 ? f32.trunc(x) : f32.nearest(x));
    case 7: return bit7 ? null : setFloat(d, f32.nearest(x));
    case 8: return setFloat(d, (bit7 ? f32.fromSigned : f32.fromUnsigned)(bits(b)));
    case 12: case 13: return setBits(d, (n & 1 ? f32.toSigned : f32.toUnsigned)(bit7 ? x : f32.nearest(x)));
    case 10: case 11: return bit7 ? setFloat(d, f32.div(fromWhole(bits(d)), scale)) : null;
    case 14: case 15: return bit7 ? setBits(d, toWhole(f32.mul(float(d), scale))) : null;
    default: return null;
  }
}

function compare(x, y) {
  const [less, equal, greater, unordered] = [0b1000, 0b0110, 0b0010, 0b0011].map((nzcv) => nzcv << 28);
  const notLess = choose(f32.eq(x, y), equal, choose(f32.gt(x, y), greater, unordered));
  const flags = choose(f32.lt(x, y), less, notLess);
  return setState(FPSCR, or(and(state(FPSCR), 0x0fffffff), flags));
}
