// The processor: translated code for the common instructions, and rp2350js's own, slow core for
// the rare ones and for exceptions. Both work on the same registers.
import { executeForDoubles, isForDoubles } from './doubles.mjs';
import * as m from './memory.mjs';
import { PC } from './operations.mjs';
import { Translator } from './translator.mjs';

const { words } = m;
const SIO = 0xd0000000 | 0, APB = 0x4;
const READERS = { 1: 'readUint8', 2: 'readUint16', 4: 'readUint32' };
const WRITERS = { 1: 'writeUint8', 2: 'writeUint16', 4: 'writeUint32' };

/** Is this a register of the divider, an interpolator or a spinlock, or the core's number? */
const isTimeless = (address) => address === SIO || (address >= SIO + 0x60 && address < SIO + 0x180);

export class Core {
  /** `hooks` maps addresses to functions that stand in for the code there, and return its ns. */
  constructor(chip, hooks) {
    this.chip = chip;
    this.hooks = hooks;
    this.registers = new Uint32Array(m.memory.buffer, m.REGISTERS, 16);
    this.cycleNs = 1e9 / chip.hz;
    this.translator = new Translator({
      hooks,
      read: (address, size) => this.access(address, size),
      write: (address, size, value) => { this.access(address, size, value >>> 0); },
    });
  }

  /** Take over a chip that has just been reset. `pass` is given the ns that go by. */
  attach(mcu, pass) {
    Object.assign(this, { mcu, pass, slow: mcu.core[0] });
    this.flags = this.chip.shareRegisters(this.slow, this.registers);
    words[m.LOWEST_SP] = m.RAM_START + m.RAM_SIZE;
    this.awaitReturn(-1);
    m.flushCache();
  }

  get lowestSp() {
    return words[m.LOWEST_SP];
  }

  /** Have `run` stop at each call with one of these objects in r0, and of the C function at `pc`. */
  watch(objects, pc) {
    const marks = new Uint8Array(m.memory.buffer, m.WATCHED, 1 << 20).fill(0);
    for (const address of objects) marks[(address >>> 4) & 0xfffff] = 1;
    words[m.WATCHED_PC] = pc;
  }

  awaitReturn(pc) {
    words[m.RETURN_PC] = pc;
  }

  /** Run for about `ns` at most. Returns "call" or "return" if it has stopped at a watched one. */
  run(ns) {
    const { slow, translator, chip } = this, pc = this.registers[PC] & ~1;
    if (pc >>> 28 === 15) {
      slow.exceptionReturn((pc | 1) & 0x0fffffff);
    } else if (this.hooks.has(pc)) {
      this.pass(this.hooks.get(pc)(this));
    } else if (!this.flags.itState && (translator.knows(pc) || translator.translate(pc))) {
      this.registers[PC] = pc;
      return this.runTranslated(ns, chip.hasPendingInterrupt(slow));
    } else {
      this.pass(this.stepSlowly(pc) * this.cycleNs);
    }
    return null;
  }

  /** Execute one instruction, and return its cycles. */
  stepSlowly(pc) {
    const op = this.mcu.readUint16(pc), rest = this.mcu.readUint16(pc + 2);
    const isForPins = (op & 0xec00) === 0xec00 && !(rest & 0xf00); // which the library gets wrong
    if (!isForPins && !isForDoubles(op, rest)) return this.slow.executeInstruction();
    if (isForPins || this.flags.itState || !executeForDoubles(this.flags, op, rest)) {
      throw new Error(`The instruction at 0x${pc.toString(16)} is not emulated.`);
    }
    this.registers[PC] = pc + 4;
    return 1;
  }

  runTranslated(ns, isPending) {
    const { slow, flags, chip } = this;
    chip.loadFlags(flags);
    words[m.PENDING] = isPending;
    words[m.BUDGET] = words[m.CYCLES_LEFT] = Math.ceil(ns / this.cycleNs);
    words[m.EVENT] = words[m.CALLED] = words[m.STALE] = 0;
    const pc = this.translator.run(0);
    chip.saveFlags(flags);
    if (words[m.EVENT]) slow.eventRegistered = true;
    if (words[m.PENDING] && !words[m.PRIMASK]) slow.interruptsUpdated = true;
    if (words[m.STALE]) this.translator.forget(words[m.STALE]);
    this.catchUp();
    if (words[m.CALLED] || pc === words[m.WATCHED_PC]) return 'call';
    return pc === words[m.RETURN_PC] ? 'return' : null;
  }

  /** Let the time pass that the translated code has taken so far. */
  catchUp() {
    const cycles = words[m.BUDGET] - words[m.CYCLES_LEFT];
    words[m.BUDGET] = words[m.CYCLES_LEFT];
    this.pass(cycles * this.cycleNs);
  }

  /** Read a peripheral for the translated code or, with a `value`, write it. */
  access(address, size, value) {
    const { mcu } = this, writes = value !== undefined;
    // The translated code has counted two cycles.
    words[m.CYCLES_LEFT] -= address >>> 28 === APB ? 2 + writes : address >> 28 === SIO >> 28 ? -1 : 0;
    if (size === 4 && isTimeless(address)) {
      return writes ? mcu.sio.writeUint32(address - SIO, value, 0) : mcu.sio.readUint32(address - SIO, 0);
    }
    this.catchUp();
    const at = address >>> 0;
    let result = 0;
    if (writes) mcu[WRITERS[size]](at, (value & (-1 >>> (32 - 8 * size))) >>> 0);
    else result = mcu[READERS[size]](at);
    if (this.slow.interruptsUpdated) words[m.PENDING] = 1;
    // A write may have set an alarm, so the run ends and the next is measured out afresh.
    if (writes || this.slow.interruptsUpdated) words[m.BUDGET] = words[m.CYCLES_LEFT] = 0;
    return result;
  }
}
