// The peripherals that rp2350js lacks, or has only in an RP2040's form.

/** A block of registers that only remembers, with the aliases that flip, set and clear bits. */
class Registers {
  words = new Uint32Array(1024);

  readUint32(offset) {
    return this.words[(offset & 0xfff) >> 2];
  }

  writeUint32(offset, value) {
    this.words[offset >> 2] = value;
  }

  writeUint32Atomic(offset, value, alias) {
    const old = this.words[offset >> 2];
    this.writeUint32(offset, [value, old ^ value, old | value, old & ~value][alias] >>> 0);
  }
}

const CSR = 0, DIV = 1, COUNTER = 2, COMPARE = 3, TOP = 4, SLICE_WORDS = 5;
const sliceOf = (pin) => (pin < 32 ? (pin >> 1) & 7 : 8 + ((pin >> 1) & 3));

/** PWM as a mean level. A new duty takes effect when the period ends, as on the chip. */
export class Pwm extends Registers {
  constructor(mcu, sliceCount) {
    super();
    this.mcu = mcu;
    this.slices = Array.from({ length: sliceCount }, (_, index) => {
      const words = this.words.subarray(SLICE_WORDS * index, SLICE_WORDS * (index + 1));
      words.set([0, 16, 0, 0, 0xffff]);
      const pins = mcu.gpio.filter((_pin, number) => sliceOf(number) === index);
      // `compare` and `top` are those in effect. At the time `since`, the counter was words[COUNTER].
      const slice = { words, pins, compare: 0, top: 0xffff, since: 0 };
      slice.periodEnd = mcu.clock.createAlarm(() => {
        words[COUNTER] = 0;
        slice.since = mcu.clock.nanos;
        this.latch(slice);
      });
      return slice;
    });
  }

  /** From 0 to 1. A slice that is stopped keeps the level that it had. */
  duty(pin) {
    const { words, compare, top } = this.slices[sliceOf(pin)], channel = pin & 1;
    const level = (compare >>> (16 * channel)) & 0xffff;
    const duty = words[CSR] & 1 ? Math.min(1, level / (top + 1)) : Number(words[COUNTER] < level);
    return words[CSR] & (4 << channel) ? 1 - duty : duty;
  }

  readUint32(offset) {
    const slice = this.slices[Math.floor(offset / 4 / SLICE_WORDS)];
    if (slice) this.count(slice);
    return super.readUint32(offset);
  }

  writeUint32(offset, value) {
    const slice = this.slices[Math.floor(offset / 4 / SLICE_WORDS)];
    if (!slice) return super.writeUint32(offset, value);
    const { words, periodEnd } = slice, wasRunning = words[CSR] & 1;
    this.count(slice);
    super.writeUint32(offset, value);
    periodEnd.cancel();
    if (!wasRunning) return this.latch(slice);
    if (words[CSR] & 1) periodEnd.schedule(Math.max(0, slice.top + 1 - words[COUNTER]) * this.countNs(slice));
    return slice.pins.forEach((pin) => pin.checkForUpdates());
  }

  countNs({ words }) {
    return ((words[DIV] || 4096) / 16) * (1e9 / this.mcu.clkSys);
  }

  /** Bring the counter up to the chip's time. */
  count(slice) {
    const { words } = slice, now = this.mcu.clock.nanos;
    const counts = words[CSR] & 1 ? Math.floor((now - slice.since) / this.countNs(slice)) : 0;
    words[COUNTER] = (words[COUNTER] + counts) % (slice.top + 1);
    slice.since = words[CSR] & 1 ? slice.since + counts * this.countNs(slice) : now;
  }

  latch(slice) {
    slice.compare = slice.words[COMPARE];
    slice.top = slice.words[TOP];
    for (const pin of slice.pins) pin.checkForUpdates();
  }
}

const ADC_RESULT = 4, ADC_START = 1 << 2, ADC_READY = 1 << 8, CONVERSION_NS = 2000;

/** Single conversions of `channelValues`, which are from 0 to 4,095. */
export class Adc extends Registers {
  channelValues = new Array(9).fill(0);

  readyAt = 0;

  constructor(clock) {
    super();
    this.clock = clock;
  }

  readUint32(offset) {
    if (offset === ADC_RESULT) return this.channelValues[(this.words[0] >> 12) & 15];
    return super.readUint32(offset) | (offset === 0 && this.clock.nanos >= this.readyAt ? ADC_READY : 0);
  }

  writeUint32(offset, value) {
    if (offset === 0 && value & ADC_START) this.readyAt = this.clock.nanos + CONVERSION_NS;
    super.writeUint32(offset, offset === 0 ? value & ~(ADC_START | ADC_READY) : value);
  }
}

const DIRECT_TX = 4, DIRECT_RX = 8, BUSY = 1 << 1, SELECTS_PSRAM = 1 << 3, FIFOS_EMPTY = 0x10800;
const READ_ID = 0x9f, ID = [0, 0, 0, 0, 0, 0x5d, 0x26]; // of an APS6404, with 8 MB

/** The direct mode of an RP2350's memory interface, as far as asking the PSRAM what it is. */
export class PsramPort extends Registers {
  sent = Infinity; // bytes since READ_ID

  readUint32(offset) {
    if (offset === DIRECT_RX) return this.words[0] & SELECTS_PSRAM ? ID[this.sent] ?? 0 : 0;
    return offset === 0 ? (this.words[0] & ~BUSY) | FIFOS_EMPTY : super.readUint32(offset);
  }

  writeUint32(offset, value) {
    if (offset === DIRECT_TX) this.sent = (value & 255) === READ_ID ? 0 : this.sent + 1;
    super.writeUint32(offset, value);
  }
}

const FORCE_OFF = 4, CORE_1 = 1 << 24;

/** An RP2350's second core never runs, but reports after each of its resets, as MicroPython expects. */
export class CoreResets extends Registers {
  constructor(mcu) {
    super();
    this.fifo = mcu.sio.sioCore[0].rxFIFO;
  }

  writeUint32(offset, value) {
    if (offset === FORCE_OFF && this.readUint32(offset) & ~value & CORE_1) this.fifo.push(0);
    super.writeUint32(offset, value);
  }
}

const INTERRUPTS = 0x230, RAW = 0, ENABLE = 1, FORCE = 2, BANKS = 6;

/** The interrupts of an RP2350's pins, whose registers the library misplaces. It keeps the `rest`. */
export class PinInterrupts {
  constructor(mcu, rest) {
    Object.assign(this, { mcu, rest });
  }

  /** Which of the four kinds of register this is, and its eight pins. */
  locate(offset) {
    const index = (offset - INTERRUPTS) / 4, first = 8 * (index % BANKS);
    if (index < 0 || index >= 4 * BANKS) return null;
    return [Math.floor(index / BANKS), this.mcu.gpio.slice(first, first + 8)];
  }

  readUint32(offset) {
    const [kind, pins] = this.locate(offset) ?? [];
    if (!pins) return this.rest.readUint32(offset);
    return pins.reduce((word, { irqStatus: raw, irqEnableMask: enable, irqForceMask: force }, index) => (
      word | ([raw, enable, force, (raw & enable) | force][kind] << (4 * index))), 0);
  }

  writeUint32Atomic(offset, value, alias) {
    const [kind, pins] = this.locate(offset) ?? [];
    if (!pins) return this.rest.writeUint32Atomic(offset, value, alias);
    const old = kind === RAW ? 0 : this.readUint32(offset);
    const word = [value, old ^ value, old | value, old & ~value][alias];
    pins.forEach((pin, index) => {
      const bits = (word >> (4 * index)) & 15;
      if (kind === RAW) pin.updateIRQValue(bits);
      if (kind === ENABLE) pin.irqEnableMask = bits;
      if (kind === FORCE) pin.irqForceMask = bits;
    });
    return this.mcu.updateIOInterrupt();
  }
}
