// Decodes the common 32-bit Thumb instructions. `op` is the first half of one, and `rest` the second.
import { decodeFloat } from './float.mjs';
import * as m from './memory.mjs';
import {
  ADDRESS, difference, extended, logical, LONG, NOTE_SP, passes, PC, read, reg, reversedBytes,
  setReg, shiftByRegister, shifted, SP, sum, sumWithCarry, VALUE, write,
} from './operations.mjs';
import {
  add, and, choose, clz, divU, either, extend16, I32, i64, mul, not, operand, or, rotr, set, shl,
  shrS, shrU, sub, xor,
} from './wasm.mjs';

const PRIMASK_NUMBER = 16;
const GPIO_OUT = 0xd0000010, GPIO_OE = 0xd0000030;
const DIVISION_CYCLES = 7; // a Cortex-M33 takes from 2 to 11

/** `it` is an Instruction. */
export function decode32(it, op, rest) {
  // The registers that the four usual places name.
  const fields = { op, rest, n: op & 15, t: rest >> 12, d: (rest >> 8) & 15, s: rest & 15 };
  if (op >> 4 === 0xec4 && (rest & 0xf0b) === 0) return pinsCoprocessor(fields);
  if ((op & 0xec00) === 0xec00) return (rest & 0xe00) === 0xa00 ? decodeFloat(it, fields) : null;
  if (op < 0xea00) return op & 0x40 ? pairOrExclusive(it, fields) : many(it, fields);
  if (op < 0xec00) {
    return dataProcessing(fields, ...shifted((rest >> 4) & 3, reg(fields.s), fiveBits(rest)));
  }
  if (op < 0xf800) {
    if (rest & 0x8000) return control(it, fields);
    const twelve = ((op << 1) & 0x800) | ((rest >> 4) & 0x700) | (rest & 255);
    return op & 0x200 ? plainConstant(it, fields, twelve) : dataProcessing(fields, ...expanded(twelve));
  }
  if (op < 0xfa00) return single(it, fields);
  return op < 0xfb00 ? registersOnly(fields) : multiplyOrDivide(it, fields);
}

const fiveBits = (rest) => ((rest >> 10) & 28) | ((rest >> 6) & 3);

/** The value and the carry of a 12-bit constant. */
function expanded(twelve) {
  if (twelve < 0x400) return [(twelve & 255) * [1, 0x10001, 0x1000100, 0x1010101][twelve >> 8], null];
  const value = (128 | (twelve & 127)) << (32 - (twelve >> 7));
  return [value, value >>> 31];
}

function dataProcessing({ op, n, d }, b, carry) {
  const a = reg(n), flags = Boolean(op & 16), bits = (value) => logical(value, flags, carry);
  const code = {
    0: () => bits(and(a, b)),
    1: () => bits(and(a, not(b))),
    2: () => bits(n === PC ? b : or(a, b)),
    3: () => bits(n === PC ? not(b) : or(a, not(b))),
    4: () => bits(xor(a, b)),
    8: () => sum(a, b, flags),
    10: () => sumWithCarry(a, b, flags),
    11: () => sumWithCarry(a, not(b), flags),
    13: () => difference(a, b, flags),
    14: () => difference(b, a, flags),
  }[(op >> 5) & 15];
  return code ? [code(), d === PC ? [] : setReg(d, VALUE), d === SP ? NOTE_SP : []] : null;
}

function plainConstant(it, { op, rest, n, d }, twelve) {
  const base = n === PC ? it.alignedPc : reg(n), lowest = fiveBits(rest), last = rest & 31;
  const field = (shiftRight) => setReg(d, shiftRight(shl(reg(n), 31 - lowest - last), 31 - last));
  switch ((op >> 4) & 31) {
    case 0: return setReg(d, add(base, twelve));
    case 10: return setReg(d, sub(base, twelve));
    case 4: return setReg(d, (n << 12) | twelve); // MOVW
    case 12: return setReg(d, or(and(reg(d), 0xffff), (n << 28) | (twelve << 16))); // MOVT
    case 20: return field(shrS);
    case 28: return field(shrU);
    case 22: { // BFI and BFC
      const mask = (-1 >>> (31 - last)) & (-1 << lowest);
      return setReg(d, or(and(reg(d), ~mask), n === PC ? 0 : and(shl(reg(n), lowest), mask)));
    }
    default: return null;
  }
}

function control(it, { op, rest, n, d }) {
  const back = (op >> 10) & 1, j1 = (rest >> 13) & 1, j2 = (rest >> 11) & 1, low = (rest & 2047) << 1;
  if (rest & 0x1000) { // B and BL
    const high = (-back << 24) | ((j1 ^ back ^ 1) << 23) | ((j2 ^ back ^ 1) << 22);
    const distance = high | ((op & 1023) << 12) | low;
    return rest & 0x4000 ? it.call(it.next + distance, 2) : it.branch(distance);
  }
  if (rest & 0x4000) return null;
  const condition = (op >> 6) & 15;
  if (condition < 14) {
    const distance = (-back << 20) | (j2 << 19) | (j1 << 18) | ((op & 63) << 12) | low;
    return it.branchIf(passes(condition), distance);
  }
  it.cycles = 3;
  if (op === 0xf3bf) return []; // a barrier
  if ((rest & 255) !== PRIMASK_NUMBER) return null;
  if (op === 0xf3ef) return setReg(d, m.state(m.PRIMASK));
  return op >> 4 === 0xf38 ? it.setPrimask(and(reg(n), 1)) : null;
}

/** What the Pico SDK sends to the RP2350's coprocessor for pins, done at the same registers of SIO. */
function pinsCoprocessor({ rest, n, t }) {
  const kind = (rest >> 4) & 15, base = rest & 4 ? GPIO_OE : GPIO_OUT;
  const [PUT, SET, CLEAR, FLIP] = [0, 8, 16, 24].map((offset) => base + offset);
  if (kind < 4) { // all pins, from two masks
    const address = [PUT, FLIP, SET, CLEAR][kind];
    return [write(address, 4, reg(t)), write(address + 4, 4, reg(n))];
  }
  if (kind > 4) return null;
  const address = add(choose(and(reg(n), 1), SET, CLEAR), and(shrU(reg(t), 3), 4)); // one pin
  return write(address, 4, shl(1, reg(t)));
}

function many(it, { op, rest, n }) {
  const way = (op >> 7) & 3;
  if (way !== 1 && way !== 2) return null;
  return it.transferMany({ loads: op & 16, downward: way === 2, writesBack: op & 32 }, n, rest);
}

function pairOrExclusive(it, { op, rest, n, t, d, s }) {
  const loads = Boolean(op & 16), kind = (rest >> 4) & 15;
  if (op & 0x120) { // LDRD and STRD
    if (n === PC && op & 32) return null;
    const base = n === PC ? it.alignedPc : reg(n), step = (op & 0x80 ? 4 : -4) * (rest & 255);
    return [
      set(ADDRESS, add(base, op & 0x100 ? step : 0)),
      it.transfer({ loads, base: n }, t, ADDRESS),
      it.transfer({ loads, base: n }, d, add(ADDRESS, 4)),
      op & 32 ? setReg(n, add(ADDRESS, op & 0x100 ? 0 : step)) : [],
    ];
  }
  if (!(op & 0x80)) return null;
  if (loads && kind < 2) { // TBB and TBH
    const entry = read(add(it.value(n), shl(reg(s), kind)), 1 << kind);
    return it.branchTo(add(it.next, shl(entry, 1)), 3);
  }
  if (kind < 4 || kind % 4 === 3) return null;
  // Ordered and exclusive accesses. With one core, an exclusive store succeeds.
  const after = !loads && kind & 4 ? setReg(s, 0) : [];
  return it.transfer({ loads, size: 1 << (kind & 3), after }, t, reg(n));
}

function single(it, { op, rest, n, t, s }) {
  const access = { loads: op & 16, size: 1 << ((op >> 5) & 3), signed: op & 0x100, base: n };
  if (access.size > 4 || (access.signed && access.size > 2)) return null;
  if (t === PC && access.size < 4) return []; // a hint to preload
  if (n === PC) return it.transfer(access, t, it.alignedPc + (op & 0x80 ? 1 : -1) * (rest & 4095));
  if (op & 0x80) return it.transfer(access, t, add(reg(n), rest & 4095));
  if (!(rest & 0x800)) return it.transfer(access, t, add(reg(n), shl(reg(s), (rest >> 4) & 3)));
  const moved = add(reg(n), (rest & 0x200 ? 1 : -1) * (rest & 255));
  const after = rest & 0x100 ? setReg(n, moved) : [];
  return it.transfer({ ...access, after }, t, rest & 0x400 ? moved : reg(n));
}

function registersOnly({ op, rest, n, d, s }) {
  const first = (op >> 4) & 15, second = (rest >> 4) & 15;
  if (first < 8 && second === 0) {
    return [shiftByRegister(first >> 1, reg(n), reg(s), first & 1), setReg(d, VALUE)];
  }
  if ([0, 1, 4, 5].includes(first) && second >> 2 === 2) { // SXTAH, UXTAH, SXTAB and UXTAB
    const value = extended(rotr(reg(s), 8 * (second & 3)), first & 4 ? 1 : 2, !(first & 1));
    return setReg(d, n === PC ? value : add(reg(n), value));
  }
  if (first === 9 && second === 8) return setReg(d, reversedBytes(reg(s)));
  return first === 11 && second === 8 ? setReg(d, clz(reg(s))) : null;
}

function multiplyOrDivide(it, { op, rest, n, t, d, s }) {
  const first = (op >> 4) & 15, second = (rest >> 4) & 15, a = reg(n), b = reg(s);
  const widen = first & 2 ? i64.fromUnsigned : i64.fromSigned;
  if (first === 0 && second === 0) return setReg(d, add(mul(a, b), t === PC ? 0 : reg(t)));
  if (first === 0 && second === 1) return setReg(d, sub(reg(t), mul(a, b)));
  if (first === 1 && second < 4) { // of two halves
    const half = (value, isTop) => (isTop ? shrS(value, 16) : extend16(value));
    return setReg(d, add(mul(half(a, second & 2), half(b, second & 1)), t === PC ? 0 : reg(t)));
  }
  if ((first === 9 || first === 11) && second === 15) {
    it.cycles = DIVISION_CYCLES;
    const quotient = first & 2 ? divU(a, b) : i64.low(i64.divS(widen(a), widen(b)));
    return setReg(d, either(b, quotient, operand(0), I32));
  }
  if (first < 8 || first & 1 || second) return null;
  const product = i64.mul(widen(a), widen(b)); // SMULL, UMULL, SMLAL and UMLAL
  return [
    set(LONG, first & 4 ? i64.add(product, i64.join(reg(d), reg(t))) : product),
    setReg(t, i64.low(LONG)),
    setReg(d, i64.high(LONG)),
  ];
}
