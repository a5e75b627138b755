// What differs between the RP2040 and the RP2350B, and between rp2350js's models of the two.
import * as m from './core/memory.mjs';
import { CoreResets, PinInterrupts, PsramPort } from './peripherals.mjs';

const { words, viewAs } = m;
const GPIO_HI_IN = 0x08, FIFO_ST = 0x50, FIFO_RD = 0x58;

// The keys are those of the library's table of peripherals.
const RP2040 = {
  hz: 125e6,
  randomBit: 0x1c, // the ring oscillator's register
  flashSize: 2 << 20,
  firstAdcPin: 26,
  keys: { adc: 0x4004c, pwm: 0x40050, timer: 0x40054, watchdog: 0x40058, ringOscillator: 0x40060 },
  pwmSlices: 8,
  hookedRoutines: ['IF', 'EX', 'CX', 'FC', 'RE', 'RP'],

  /** The ROM's table has a name of two letters and an address in each row. */
  *romRoutines(halves, row) {
    for (; halves[row]; row += 2) yield [halves[row], halves[row + 1]];
  },

  make: (library) => new library.RP2040(),

  connect(mcu, board) {
    const sram = m.ram.subarray(0, mcu.sram.length);
    Object.assign(mcu, { sram, sramView: viewAs(DataView, sram) });
    Object.assign(mcu, { flash: m.flash, flashView: viewAs(DataView, m.flash) });
    const read = mcu.sio.readUint32.bind(mcu.sio);
    mcu.sio.readUint32 = (offset, core) => {
      if (offset === GPIO_HI_IN) return board.bootsel ? 0 : 2; // BOOTSEL pulls the flash's CS low
      if (offset === FIFO_ST || offset === FIFO_RD) return 0xffffffff; // there is no second core
      return read(offset, core);
    };
    mcu.core[0].PC = m.FLASH_START;
  },

  /** Returns the object that has the flags. */
  shareRegisters(core, registers) {
    registers.set(core.registers);
    core.registers = registers;
    return core;
  },
  loadFlags(core) {
    words[m.SIGN] = -core.N;
    words[m.RESULT] = !core.Z;
    words[m.CARRY] = core.C;
    words[m.OVERFLOW] = -core.V;
    words[m.PRIMASK] = core.PM;
  },
  saveFlags(core) {
    core.N = words[m.SIGN] < 0;
    core.Z = words[m.RESULT] === 0;
    core.C = words[m.CARRY] === 1;
    core.V = words[m.OVERFLOW] < 0;
    core.PM = words[m.PRIMASK] === 1;
  },
  hasPendingInterrupt: (core) => (
    Boolean(core.pendingInterrupts & core.enabledInterrupts || core.pendingPendSV || core.pendingSystick)),
};

const RP2350 = {
  hz: 150e6,
  randomBit: 0x20,
  flashSize: 16 << 20,
  firstAdcPin: 40,
  keys: { adc: 0x400a0, pwm: 0x400a8, timer: 0x400b0, watchdog: 0x400d8, ringOscillator: 0x400e8 },
  pwmSlices: 12,
  hookedRoutines: ['FC', 'RE', 'RP'],

  /** A row has a name, flags, and an address for each flag. That of bit 2 is for secure Arm code. */
  *romRoutines(halves, row) {
    const count = (flags) => flags.toString(2).replaceAll('0', '').length;
    for (; halves[row]; row += 2 + count(halves[row + 1])) {
      if (halves[row + 1] & 4) yield [halves[row], halves[row + 2 + count(halves[row + 1] & 3)]];
    }
  },

  make: (library) => new library.RP2350({ coreArch: 'arm' }),

  connect(mcu, board) {
    for (const [name, bytes] of [['sram', m.ram], ['flash', m.flash]]) {
      mcu[name] = bytes;
      mcu[`${name}16`] = viewAs(Uint16Array, bytes);
      mcu[`${name}32`] = viewAs(Uint32Array, bytes);
    }
    connectPsram(mcu);
    connectOutputs(mcu);
    mcu.clkSys = RP2350.hz;
    mcu.watchdog.timer.frequency = 1e6; // an RP2040's counts twice as fast
    mcu.peripherals[0x40018] = new CoreResets(mcu);
    mcu.peripherals[0x40028] = new PinInterrupts(mcu, mcu.peripherals[0x40028]);
    mcu.peripherals[0x400d0] = new PsramPort();
    Object.defineProperty(mcu.qspi[1], 'inputValue', { get: () => !board.bootsel });
  },

  shareRegisters({ regs }, registers) {
    registers.set(regs.r);
    regs.r = registers;
    regs.s = new Float32Array(m.memory.buffer, m.FLOAT_REGISTERS, 32);
    return regs;
  },
  loadFlags({ xpsr, primask, fpscr }) {
    words[m.SIGN] = xpsr;
    words[m.RESULT] = ~xpsr & (1 << 30);
    words[m.CARRY] = (xpsr >> 29) & 1;
    words[m.OVERFLOW] = xpsr << 3;
    words[m.PRIMASK] = primask;
    words[m.FPSCR] = fpscr;
  },
  saveFlags(regs) {
    const nzcv = ((words[m.SIGN] < 0) << 3) | ((words[m.RESULT] === 0) << 2)
      | (words[m.CARRY] << 1) | (words[m.OVERFLOW] < 0);
    regs.xpsr = (regs.xpsr & 0x0fffffff) | (nzcv << 28);
    regs.primask = words[m.PRIMASK];
    regs.fpscr = words[m.FPSCR];
  },
  hasPendingInterrupt(core) {
    const { nvicPending: pending, nvicEnabled: enabled, pendingPendSV, pendingSystick } = core.ppb();
    return Boolean(pending[0] & enabled[0] || pending[1] & enabled[1] || pendingPendSV || pendingSystick);
  },
};

/** The library keeps only the 30 pins of an RP2040 in each word of outputs. */
function connectOutputs({ sio, gpio }) {
  const GPIO_OUT = 0x10, END = 0x50, write = sio.writeUint32.bind(sio);
  sio.writeUint32 = (offset, value, core) => {
    if (offset < GPIO_OUT || offset >= END) return write(offset, value, core);
    const index = (offset - GPIO_OUT) / 4, isHigh = index & 1;
    const name = `gpio${isHigh ? 'Hi' : ''}${index < 8 ? 'Value' : 'OutputEnable'}`, old = sio[name];
    sio[name] = [value, old | value, old & ~value, old ^ value][(index >> 1) & 3];
    for (let changed = old ^ sio[name]; changed; changed &= changed - 1) {
      gpio[32 * isHigh + 31 - Math.clz32(changed & -changed)]?.checkForUpdates();
    }
    return undefined;
  };
}

/** For the library's own core and its DMA, which pay nothing for it. */
function connectPsram(mcu) {
  const isPsram = (address) => address >>> 23 === m.PSRAM_START >>> 23;
  for (const Kind of [Uint8Array, Uint16Array, Uint32Array]) {
    const cells = viewAs(Kind, m.psram), size = Kind.BYTES_PER_ELEMENT;
    const read = mcu[`readUint${8 * size}`].bind(mcu), write = mcu[`writeUint${8 * size}`].bind(mcu);
    const index = (address) => Math.floor((address - m.PSRAM_START) / size);
    mcu[`readUint${8 * size}`] = (address) => (isPsram(address) ? cells[index(address)] : read(address));
    mcu[`writeUint${8 * size}`] = (address, value) => {
      if (isPsram(address)) cells[index(address)] = value;
      else write(address, value);
    };
  }
}

export const CHIPS = { RP2040, RP2350 };
