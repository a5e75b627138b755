// What instructions do, as WebAssembly. The three decoders build on this.
import * as m from './memory.mjs';
import {
  add, and, call, choose, either, extend16, extend8, geS, geU, gtU, I32, I64, isZero, load, local,
  ltS, ltU, not, operand, or, rotr, set, shl, shrS, shrU, store, sub, when, xor,
} from './wasm.mjs';

const { state, setState, SIGN, RESULT, CARRY, OVERFLOW } = m;
export const SP = 13, LR = 14, PC = 15;

// The variables of a translated function. The first is its parameter.
export const [BLOCK, A, B, VALUE, ADDRESS, OFFSET, LONG] = [0, 1, 2, 3, 4, 5, 6].map(local);
export const LOCALS = [I32, I32, I32, I32, I32, I64];

export const reg = (number) => load(m.REGISTERS + 4 * number);
export const setReg = (number, value) => store(m.REGISTERS + 4 * number, 0, value);
export const bitOf = (value, bit) => and(shrU(value, bit), 1);

/** Is the condition with this number met? Each odd one is the opposite of an even one. */
export function passes(condition) {
  const nonZero = isZero(isZero(state(RESULT))), notLess = geS(xor(state(SIGN), state(OVERFLOW)), 0);
  const even = [
    isZero(state(RESULT)), state(CARRY), ltS(state(SIGN), 0), ltS(state(OVERFLOW), 0),
    and(state(CARRY), nonZero), notLess, and(notLess, nonZero), operand(1),
  ][condition >> 1];
  return condition & 1 ? isZero(even) : even;
}

// Each of these leaves its result in VALUE, and if `flags`, sets the flags.
const SET_N_AND_Z = [setState(SIGN, VALUE), setState(RESULT, VALUE)];

export const logical = (value, flags, carry = null) => [
  set(VALUE, value), flags ? [SET_N_AND_Z, carry === null ? [] : setState(CARRY, carry)] : [],
];

function arithmetic(result, carry, overflow) {
  const setFlags = [SET_N_AND_Z, setState(CARRY, carry), setState(OVERFLOW, overflow)];
  return (a, b, flags) => [set(A, a), set(B, b), set(VALUE, result), flags ? setFlags : []];
}
const SUM_OVERFLOWS = and(xor(A, VALUE), xor(B, VALUE));
export const sum = arithmetic(add(A, B), ltU(VALUE, A), SUM_OVERFLOWS);
export const difference = arithmetic(sub(A, B), geU(A, B), and(xor(A, B), xor(A, VALUE)));
export const sumWithCarry = arithmetic(
  add(add(A, B), state(CARRY)), shrU(or(and(A, B), and(or(A, B), not(VALUE))), 31), SUM_OVERFLOWS);

export const LSL = 0, LSR = 1, ASR = 2, ROR = 3;

export function shiftByRegister(kind, value, count, flags) {
  const upTo = (most, result) => choose(gtU(B, most), 0, result);
  const atMost31 = (bits) => choose(gtU(bits, 31), 31, bits);
  const [result, carry] = [
    [upTo(31, shl(A, B)), upTo(32, bitOf(A, sub(32, B)))],
    [upTo(31, shrU(A, B)), upTo(32, bitOf(A, sub(B, 1)))],
    [shrS(A, atMost31(B)), bitOf(A, atMost31(sub(B, 1)))],
    [rotr(A, B), bitOf(VALUE, 31)],
  ][kind];
  return [set(A, value), set(B, and(count, 255)), logical(result, flags, choose(B, carry, state(CARRY)))];
}

/** The result and the carry of a shift as it is encoded: 0 bits are 32, or for ROR mean RRX. */
export function shifted(kind, value, bits) {
  if (kind === LSL) return bits ? [shl(value, bits), bitOf(value, 32 - bits)] : [value, null];
  if (kind === ROR && !bits) return [or(shrU(value, 1), shl(state(CARRY), 31)), and(value, 1)];
  const carry = bitOf(value, (bits || 32) - 1);
  if (kind === LSR) return [bits ? shrU(value, bits) : 0, carry];
  return [kind === ASR ? shrS(value, bits || 31) : rotr(value, bits), carry];
}

export function extended(value, size, signed) {
  if (signed) return size === 1 ? extend8(value) : extend16(value);
  return and(value, size === 1 ? 0xff : 0xffff);
}

export const reversedBytes = (value) => (
  or(and(rotr(value, 8), 0xff00ff00), and(rotr(value, 24), 0x00ff00ff)));

const IS_RAM = ltU(OFFSET, m.RAM_SIZE), FROM_OFFSET = add(OFFSET, m.RAM_START);

/** `inRam` says that the address is known to be one of RAM. */
export function read(address, size, inRam = false) {
  const offset = sub(address, m.RAM_START);
  if (inRam) return load(m.RAM, offset, size);
  const elsewhere = call(m.READ, FROM_OFFSET, size);
  return [set(OFFSET, offset), either(IS_RAM, load(m.RAM, OFFSET, size), elsewhere, I32)];
}

export function write(address, size, value, inRam = false) {
  const offset = sub(address, m.RAM_START);
  if (inRam) return store(m.RAM, offset, value, size);
  const elsewhere = call(m.WRITE, FROM_OFFSET, size, value);
  return [set(OFFSET, offset), either(IS_RAM, store(m.RAM, OFFSET, value, size), elsewhere)];
}

export const NOTE_SP = when(ltU(reg(SP), state(m.LOWEST_SP)), setState(m.LOWEST_SP, reg(SP)));

/**
 * The instruction at `pc`, while it is being translated. A decoder returns its code, or null to
 * leave it to the library, and notes here its cycles and where it leads.
 */
export class Instruction {
  /** `jump` gives the code that goes to an address, and `leave` to one that is computed. */
  constructor(pc, size, isConditional, { jump, leave }) {
    Object.assign(this, { pc, isConditional, leave, jumpCode: jump });
    this.next = pc + size;
    this.cycles = 1; // as a Cortex-M0+ takes them
    this.targets = [];
    this.branches = false; // so it ends a block
    this.goesOn = true; // the next instruction may come to be executed
  }

  /** A register as an operand. */
  value(number) {
    return number === PC ? operand(this.pc + 4) : reg(number);
  }

  /** What a constant near the code is counted from. */
  get alignedPc() {
    return (this.pc + 4) & ~3;
  }

  /** Only the boot ROM keeps its stack anywhere but in RAM. */
  isStack(base) {
    return base === SP && this.pc >= m.FLASH_START;
  }

  branchIf(condition, distance) {
    this.branches = true;
    this.targets.push(this.pc + 4 + distance);
    return when(condition, m.spend(1), this.jumpCode(this.pc + 4 + distance));
  }

  branch(distance) {
    this.goesOn = false;
    return this.branchIf(operand(1), distance);
  }

  branchTo(address, cycles = 1) {
    this.branches = true;
    this.goesOn = false;
    this.cycles += cycles;
    return this.leave(and(address, ~1));
  }

  call(address, cycles) {
    const code = [set(A, address), setReg(LR, this.next | 1), this.branchTo(A, cycles)];
    this.goesOn = true;
    return code;
  }

  /** A load or a store of one register. `after` comes before a load's result is used. */
  transfer({ loads, size = 4, signed = false, base = null, after = [] }, number, address) {
    this.cycles++;
    if (!loads) return [write(address, size, reg(number), this.isStack(base)), after];
    const value = read(address, size, this.isStack(base));
    return [
      set(VALUE, signed ? extended(value, size, true) : value),
      after,
      number === PC ? this.branchTo(VALUE, 2) : setReg(number, VALUE),
    ];
  }

  /** A load or a store of the registers whose bits are set in `mask`. */
  transferMany({ loads, downward, writesBack }, base, mask) {
    const numbers = [...Array(16).keys()].filter((number) => (mask >> number) & 1);
    const bytes = 4 * numbers.length, inRam = this.isStack(base);
    this.cycles += numbers.length;
    return [
      set(ADDRESS, sub(reg(base), downward ? bytes : 0)),
      writesBack && loads ? setReg(base, add(ADDRESS, downward ? 0 : bytes)) : [],
      numbers.map((number, index) => {
        const address = add(ADDRESS, 4 * index);
        if (!loads) return write(address, 4, reg(number), inRam);
        const value = read(address, 4, inRam);
        return number === PC ? this.branchTo(value, 2) : setReg(number, value);
      }),
      writesBack && !loads ? setReg(base, add(ADDRESS, downward ? 0 : bytes)) : [],
      base === SP && downward ? NOTE_SP : [],
    ];
  }

  /** An interrupt that has been waiting comes as soon as the mask is cleared. */
  setPrimask(value) {
    if (this.isConditional) return null;
    this.branches = true;
    const isDue = and(state(m.PENDING), isZero(state(m.PRIMASK)));
    return [setState(m.PRIMASK, value), when(isDue, m.END_RUN, this.leave(this.next))];
  }
}
