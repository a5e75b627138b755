// Runs the library's PIO state machines in emulated time, and passes over their waits and delays.

const INSTR = 0x10; // a machine's register, as an offset from its first
const JMP_X_DECREMENT = 0x0040;

export class Pio {
  constructor(mcu) {
    this.mcu = mcu;
    this.running = [];
    this.aheadNs = 0; // while a machine runs: its own time, less the chip's
    const machines = mcu.pio.flatMap((block) => block.machines);
    machines.forEach(complete);
    for (const block of mcu.pio) {
      const write = block.writeUint32.bind(block);
      block.writeUint32 = (offset, value) => {
        write(offset, value);
        block.checkChangedPins();
        if (offset === 0) this.running = machines.filter((machine) => machine.enabled);
      };
    }
  }

  /** Run the machines for the next `ns`, in which no input changes. */
  run(ns) {
    for (const machine of this.running) {
      if (machine.waiting) continue;
      const cycleNs = ((machine.clockDiv / 256 || 65536) * 1e9) / this.mcu.clkSys;
      machine.owedNs += ns;
      while (machine.owedNs > 0 && !machine.waiting) {
        this.aheadNs = ns - machine.owedNs;
        machine.owedNs -= step(machine, Math.floor(machine.owedNs / cycleNs)) * cycleNs;
        machine.pio.checkChangedPins();
      }
      if (machine.waiting) machine.owedNs = 0;
    }
    this.aheadNs = 0;
  }
}

/** Take one instruction with its delay, or many turns of a `jmp x--` to itself. Returns the cycles. */
function step(machine, mostCycles) {
  const isCountdown = machine.pio.instructions[machine.nextPC] === (JMP_X_DECREMENT | machine.nextPC);
  let cycles = isCountdown ? Math.min(machine.x >>> 0, mostCycles) : 0;
  machine.x -= cycles;
  if (!cycles && !machine.remainingDelay) {
    machine.curClockPhase = machine.clockDiv - 256; // so that the divider lets this cycle through
    machine.step();
    cycles = 1;
  }
  cycles += machine.remainingDelay;
  machine.remainingDelay = 0;
  return cycles;
}

/** An instruction that is forced on a machine ends its wait, which is tried again afterward. */
function complete(machine) {
  machine.owedNs = 0;
  const write = machine.writeUint32.bind(machine);
  machine.writeUint32 = (offset, value) => {
    if (offset === INSTR && machine.waiting) {
      machine.waiting = false;
      machine.nextPC = machine.pc;
    }
    write(offset, value);
    if (offset === INSTR) machine.remainingDelay = 0;
  };
}
