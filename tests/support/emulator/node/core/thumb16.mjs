// Decodes the 16-bit Thumb instructions.
import * as m from './memory.mjs';
import {
  ASR, difference, extended, logical, LR, LSL, LSR, NOTE_SP, passes, PC, reg, reversedBytes, ROR,
  setReg, shiftByRegister, shifted, SP, sum, sumWithCarry, VALUE,
} from './operations.mjs';
import { add, and, isZero, load, mul, not, or, shrU, when, xor } from './wasm.mjs';

const NOP = 0xbf00, SEV = 0xbf40, CPSIE = 0xb662, CPSID = 0xb672;

// MicroPython calls a function through its type, with the function in r0.
const NOTE_WATCHED_CALL = when(
  load(m.WATCHED, and(shrU(reg(0), 4), 0xfffff), 1), m.setState(m.CALLED, 1), m.END_RUN);

/** `it` is an Instruction. */
export function decode16(it, op) {
  // The numbers of the registers in bits 0-2, 3-5 and 8-10.
  const low = op & 7, middle = (op >> 3) & 7, high = (op >> 8) & 7;
  const five = (op >> 6) & 31, eight = op & 255, loads = Boolean(op & 0x800);
  const flags = !it.isConditional;

  switch (op >> 11) {
    case LSL: case LSR: case ASR: {
      const [value, carry] = shifted(op >> 11, reg(middle), five);
      return [logical(value, flags, carry), setReg(low, VALUE)];
    }
    case 3: { // ADD and SUB, of a register or a 3-bit constant
      const other = op & 0x400 ? five & 7 : reg(five & 7);
      return [(op & 0x200 ? difference : sum)(reg(middle), other, flags), setReg(low, VALUE)];
    }
    case 4: return [logical(eight, flags), setReg(high, VALUE)];
    case 5: return difference(reg(high), eight, true);
    case 6: return [sum(reg(high), eight, flags), setReg(high, VALUE)];
    case 7: return [difference(reg(high), eight, flags), setReg(high, VALUE)];
    case 8: return op & 0x400 ? anyRegisters(it, op) : lowRegisters(five & 15, low, reg(middle), flags);
    case 9: return it.transfer({ loads: true }, high, it.alignedPc + 4 * eight);
    case 10: case 11: { // STR, STRH, STRB, LDRSB, LDR, LDRH, LDRB and LDRSH, at a sum of registers
      const kind = (op >> 9) & 7;
      const access = { loads: kind > 2, size: [4, 2, 1, 1, 4, 2, 1, 2][kind], signed: kind % 4 === 3 };
      return it.transfer(access, low, add(reg(middle), reg(five & 7)));
    }
    case 12: case 13: return it.transfer({ loads }, low, add(reg(middle), 4 * five));
    case 14: case 15: return it.transfer({ loads, size: 1 }, low, add(reg(middle), five));
    case 16: case 17: return it.transfer({ loads, size: 2 }, low, add(reg(middle), 2 * five));
    case 18: case 19: return it.transfer({ loads, base: SP }, high, add(reg(SP), 4 * eight));
    case 20: return setReg(high, it.alignedPc + 4 * eight);
    case 21: return setReg(high, add(reg(SP), 4 * eight));
    case 22: case 23: return miscellaneous(it, op, low, reg(middle));
    case 24: case 25: return it.transferMany({ loads, writesBack: true }, high, eight);
    case 26: case 27: {
      const condition = (op >> 8) & 15;
      return condition < 14 ? it.branchIf(passes(condition), (op << 24) >> 23) : null;
    }
    default: return it.branch((op << 21) >> 20);
  }
}

function lowRegisters(kind, target, b, flags) {
  const a = reg(target), keep = (code) => [code, setReg(target, VALUE)];
  switch (kind) {
    case 0: return keep(logical(and(a, b), flags));
    case 1: return keep(logical(xor(a, b), flags));
    case 2: case 3: case 4: return keep(shiftByRegister(kind - 2, a, b, flags));
    case 5: return keep(sumWithCarry(a, b, flags));
    case 6: return keep(sumWithCarry(a, not(b), flags));
    case 7: return keep(shiftByRegister(ROR, a, b, flags));
    case 8: return logical(and(a, b), true);
    case 9: return keep(difference(0, b, flags));
    case 10: return difference(a, b, true);
    case 11: return sum(a, b, true);
    case 12: return keep(logical(or(a, b), flags));
    case 13: return keep(logical(mul(a, b), flags));
    case 14: return keep(logical(and(a, not(b)), flags));
    default: return keep(logical(not(b), flags));
  }
}

function anyRegisters(it, op) {
  const target = ((op >> 4) & 8) | (op & 7), source = (op >> 3) & 15, b = it.value(source);
  const keep = (value) => (
    target === PC ? it.branchTo(value) : [setReg(target, value), target === SP ? NOTE_SP : []]);
  switch ((op >> 8) & 3) {
    case 0: return keep(add(it.value(target), b));
    case 1: return difference(reg(target), b, true);
    case 2: return keep(b);
    default:
      if (op & 7) return null; // to code that is not secure
      if (op & 0x80) return [NOTE_WATCHED_CALL, it.call(b, 1)];
      return [source === LR ? [] : NOTE_WATCHED_CALL, it.branchTo(b)];
  }
}

function miscellaneous(it, op, low, source) {
  if (op >> 8 === 0xb0) return [setReg(SP, add(reg(SP), (op & 128 ? -4 : 4) * (op & 127))), NOTE_SP];
  if (op >> 8 === 0xb2) return setReg(low, extended(source, op & 64 ? 1 : 2, !(op & 128)));
  if (op >> 6 === 0x2e8) return setReg(low, reversedBytes(source));
  if ((op & 0x500) === 0x100) { // CBZ and CBNZ
    return it.branchIf(op & 0x800 ? reg(low) : isZero(reg(low)), ((op >> 3) & 64) | ((op >> 2) & 62));
  }
  if ((op & 0x600) === 0x400) { // PUSH and POP
    const loads = Boolean(op & 0x800), mask = (op & 255) | (op & 256 ? 1 << (loads ? PC : LR) : 0);
    return it.transferMany({ loads, downward: !loads, writesBack: true }, SP, mask);
  }
  if (op === CPSID || op === CPSIE) return it.setPrimask(op === CPSID ? 1 : 0);
  if (op === SEV) return m.setState(m.EVENT, 1);
  return op === NOP ? [] : null;
}
