// What is measured: edges at the pins, interrupts, and calls of functions.
import { LR, PC, SP } from './core/operations.mjs';

export class Trace {
  constructor() {
    this.pins = new Set(); // those whose edges are recorded
    this.names = new Map(); // of the watched functions, by address
    this.frames = []; // the watched calls that are under way
    this.onNextCall = new Map(); // what to do when a watched function is next called, by its name
    this.clear(0);
  }

  clear(now) {
    this.start = now;
    this.edges = []; // [time, pin, level]
    this.calls = []; // [name, start, duration]
    this.interruptNs = 0;
    this.idleNs = 0;
  }

  /** All since the last time. */
  take(now) {
    const { edges, calls, interruptNs, idleNs } = this;
    const taken = { edges, calls, interruptNs, idleNs, ns: now - this.start };
    this.clear(now);
    return taken;
  }

  /** `functions` are pairs of a name and MicroPython's id(). `gcCollect` is the id of gc.collect. */
  watch(core, functions, gcCollect) {
    const { mcu } = core;
    this.names = new Map(functions.map(([name, address]) => [address, name]));
    // Every collection goes through the C function that gc.collect calls first.
    this.collectorPc = firstCallee(mcu, mcu.readUint32(gcCollect + 4) & ~1);
    core.watch(this.names.keys(), this.collectorPc);
  }

  /** The core has stopped at a watched call, or at the return from one. */
  onCallOrReturn(event, core, now) {
    const { frames } = this;
    const r = core.registers;
    while (frames.length && frames.at(-1).sp < r[SP]) frames.pop(); // left by an exception
    if (event === 'call') {
      const name = r[PC] === this.collectorPc ? 'gc' : this.names.get(r[0]);
      // A call has its number of arguments in r1, where the look-up of an attribute has a name.
      const isLookUp = name !== 'gc' && r[1] > 15;
      if (name && !isLookUp && frames.at(-1)?.name !== name) {
        frames.push({ name, returnPc: r[LR] & ~1, sp: r[SP], start: now });
        this.onNextCall.get(name)?.();
        this.onNextCall.delete(name);
      }
    } else if (frames.at(-1)?.sp === r[SP]) {
      const { name, start } = frames.pop();
      this.calls.push([name, start, now - start]);
    }
    core.awaitReturn(frames.at(-1)?.returnPc ?? -1);
  }
}

/** The target of the first BL instruction from `address` on. */
function firstCallee(mcu, address) {
  while (mcu.readUint16(address) >> 11 !== 0b11110) address += 2;
  const upper = (mcu.readUint16(address) << 21) >> 9;
  const lower = (mcu.readUint16(address + 2) & 0x7ff) << 1;
  return address + 4 + upper + lower;
}
