// A board: the library's chip, with resets, pull resistors, BOOTSEL, and the passing of time.
import { FLOAT_REGISTERS, words } from './core/memory.mjs';
import { Adc, Pwm } from './peripherals.mjs';
import { Pio } from './pio.mjs';
import { Trace } from './trace.mjs';
import { UsbSerial } from './usb.mjs';

// The library's states of a pin. Those above HIGH are inputs.
export const HIGH = 1;
const PULLED_UP = 3;
const PWM_FUNCTION = 4, PLAIN_FUNCTION = 5;

const ENTRY_NS = 120, EXIT_NS = 80; // of an exception
const USB_SLICE_NS = 250e3; // how often bytes are handed to the USB port

export class Board {
  /** `chip` is one of CHIPS, and `core` a Core for it. */
  constructor(library, chip, core) {
    Object.assign(this, { library, chip, core });
    core.watch([], -1);
    this.trace = new Trace();
    this.input = []; // bytes on their way to the board
    this.output = [];
    this.driven = new Map(); // the levels that the outside puts on pins
    this.levels = []; // those that the chip puts on them; 1 for a pin that pulses
    this.bootsel = false;
    this.world = null;
    this.resets = 0;
    this.poweredOnAt = 0;
    this.powerOn();
  }

  /** Nanoseconds, across resets. */
  get now() {
    return this.poweredOnAt + this.clock.nanos + this.pio.aheadNs;
  }

  /** `oldWatchdog` is given for a reset by the watchdog, which keeps some of its registers. */
  powerOn(oldWatchdog = null) {
    if (this.mcu) this.poweredOnAt = this.now;
    const mcu = this.chip.make(this.library);
    const ignore = () => {};
    mcu.logger = { debug: ignore, info: ignore, warn: ignore, error: console.error };
    mcu.core[0].onBreak = () => {
      throw new Error(`The firmware hit a breakpoint at 0x${mcu.core[0].PC.toString(16)}.`);
    };
    this.mcu = mcu;
    this.clock = mcu.clock;
    this.chip.connect(mcu, this);
    this.core.attach(mcu, (ns) => this.pass(ns));
    this.pio = new Pio(mcu);
    this.usb = new UsbSerial(this.library, mcu, (data) => this.output.push(...data));
    this.stallNs = 0; // what exceptions have taken, and has yet to pass
    this.hung = false;
    this.wantsReset = false;
    this.trace.frames = [];

    this.connectWatchdog(oldWatchdog);
    this.completePeripherals();
    this.timeInterrupts();
    this.connectPins();
    this.world?.start();
  }

  connectWatchdog(old) {
    const watchdog = this.mcu.peripherals[this.chip.keys.watchdog];
    this.watchdog = watchdog;
    watchdog.onWatchdogTrigger = () => {
      this.wantsReset = true;
      watchdog.alarm.enable = false;
    };
    watchdog.reason = old?.reason ?? 0;
    if (old) watchdog.scratchData.set(old.scratchData);
  }

  completePeripherals() {
    const { mcu, chip } = this, { peripherals } = mcu, { keys } = chip;
    this.adc = peripherals[keys.adc] = new Adc(mcu.clock);
    this.pwm = peripherals[keys.pwm] = new Pwm(mcu, chip.pwmSlices);
    const isPwm = (number) => mcu.gpio[number].functionSelect === PWM_FUNCTION;
    const level = mcu.gpioRawOutputValue.bind(mcu), isOutput = mcu.gpioRawOutputEnable.bind(mcu);
    mcu.gpioRawOutputValue = (number) => (isPwm(number) ? this.pwm.duty(number) > 0 : level(number));
    mcu.gpioRawOutputEnable = (number) => isPwm(number) || isOutput(number);

    peripherals[keys.ringOscillator].readUint32 = (offset) => (
      offset === chip.randomBit ? Math.round(Math.random()) : 0xffffffff);

    // The library fires a timer's alarm up to 1 µs early.
    const ALARM0 = 0x10, ALARM3 = 0x1c;
    const timer = peripherals[keys.timer];
    const writeTimer = timer.writeUint32.bind(timer);
    timer.writeUint32 = (offset, value) => {
      writeTimer(offset, value);
      if (offset < ALARM0 || offset > ALARM3) return;
      const nowUs = Math.floor(this.clock.nanos / 1000);
      const dueUs = nowUs + ((value - nowUs) >>> 0);
      const { clockAlarm } = timer.alarms[(offset - ALARM0) / 4];
      clockAlarm.schedule(Math.max(0, dueUs * 1000 - this.clock.nanos));
    };
  }

  timeInterrupts() {
    const [core] = this.mcu.core, floats = words.subarray(FLOAT_REGISTERS / 4, FLOAT_REGISTERS / 4 + 16);
    const enter = core.exceptionEntry.bind(core), leave = core.exceptionReturn.bind(core);
    const frames = []; // The library does not know that the floating-point registers are in use.
    core.exceptionEntry = (number) => {
      enter(number);
      this.stallNs += ENTRY_NS;
      frames.push({ start: this.now, floats: floats.slice(), fpscr: core.regs?.fpscr });
    };
    core.exceptionReturn = (value) => {
      leave(value);
      this.stallNs += EXIT_NS;
      const frame = frames.pop();
      floats.set(frame.floats);
      if (core.regs) core.regs.fpscr = frame.fpscr;
      if (!frames.length) this.trace.interruptNs += this.now - frame.start + EXIT_NS;
    };
  }

  connectPins() {
    this.mcu.gpio.forEach((pin, number) => {
      this.noteLevel(number, 0); // a reset lets go of every pin
      pin.addListener((state) => {
        this.settle(number);
        this.noteLevel(number, state === HIGH ? 1 : 0);
        this.world?.onPin(number, state);
      });
    });
    for (const number of this.driven.keys()) this.settle(number);
  }

  noteLevel(number, level) {
    if (level !== (this.levels[number] ?? 0) && this.trace.pins.has(number)) {
      this.trace.edges.push([this.now, number, level]);
    }
    this.levels[number] = level;
  }

  /** An output reads its own level. An input reads what drives it, or else its pull. */
  settle(number) {
    const pin = this.mcu.gpio[number], state = pin.value;
    const level = state <= HIGH ? state === HIGH : this.driven.get(number) ?? state === PULLED_UP;
    if (level !== pin.rawInputValue) pin.setInputValue(level);
  }

  /** Put a level on a pin from outside. A level of null lets go. */
  drive(number, level) {
    if (number === 'BOOTSEL') {
      this.bootsel = level === 0;
      return;
    }
    if (level === null) this.driven.delete(number);
    else this.driven.set(number, Boolean(level));
    this.settle(number);
  }

  /** A pin's mean level. */
  duty(number) {
    const isPwm = this.mcu.gpio[number].functionSelect === PWM_FUNCTION;
    return isPwm ? this.pwm.duty(number) : this.levels[number];
  }

  /** Is each of these pins a plain output at its level? They are pairs of a number and a level. */
  holds(pins) {
    return pins.every(([number, level]) => (
      this.mcu.gpio[number].functionSelect === PLAIN_FUNCTION && this.levels[number] === level));
  }

  after(ns, action) {
    this.clock.createAlarm(action).schedule(ns);
  }

  run(ns, untilOutput = false) {
    const end = this.now + ns;
    while (this.now < end && !(untilOutput && this.output.length)) {
      this.usb.send(this.input);
      this.advance(Math.min(end - this.now, USB_SLICE_NS));
      if (this.wantsReset) {
        this.resets++;
        this.powerOn(this.watchdog);
      }
    }
  }

  advance(ns) {
    const { clock, core, trace } = this, { slow } = core;
    const end = clock.nanos + Math.max(ns, 1);
    while (clock.nanos < end && !this.wantsReset) {
      if (!this.hung && slow.interruptsUpdated && slow.checkForInterrupts()) slow.waiting = false;
      const room = Math.max(Math.min(end, clock.nextAlarm?.nanos ?? end) - clock.nanos, 0);
      if (slow.waiting || this.hung) {
        trace.idleNs += room;
        this.pass(room);
      } else {
        const event = core.run(room);
        if (event) trace.onCallOrReturn(event, core, this.now);
      }
    }
  }

  /** The state machines run up to each alarm before it rings, since it may change their inputs. */
  pass(ns) {
    const { clock, pio } = this;
    let left = ns + this.stallNs;
    this.stallNs = 0;
    do {
      const part = clock.nextAlarm ? Math.max(0, Math.min(left, clock.nanosToNextAlarm)) : left;
      pio.run(part);
      clock.tick(part);
      left -= part;
    } while (left > 0);
  }
}
