// What is wired to the board, as its profile says: DC motors with encoders, a sonar, a gyro,
// floor sensors, a battery and the 3pi+'s infrared bumpers. Steppers need no model, since their
// steps are seen at the pins.
import { HIGH } from './board.mjs';
import { attachGyro } from './gyro.mjs';

const TICK_NS = 100e3;
const QUADRATURE = [[0, 0], [1, 0], [1, 1], [0, 1]]; // A leads going forward
const ECHO_DELAY_NS = 450e3, ECHO_NS_A_MM = 5800;
const GRAVITY = 9807, ACCEL_FILTER_S = 0.035;
const TAPE_MM = 19, SPOT_MM = 5, FLOOR_REFLECTS = 0.8, TAPE_REFLECTS = 0.12, DRAIN_US = 170;

const FLAWLESS = {
  gains: [1, 1], // of each motor's speed
  sizes: [1, 1], // of each wheel
  track: 1,
  gyroBias: 0.7, // degrees a second; null for a gyro that is missing
  floor: { tape: null, ahead: 0.4, spacing: 16 }, // tape: 'grid' or 'strip'; ahead is in cells
  batteryV: 5.8,
  sonarMm: 2000,
  infraredUs: 400,
};

export class World {
  /** `model` overrides any of FLAWLESS. */
  constructor(board, profile, model) {
    this.board = board;
    this.profile = profile;
    this.model = { ...FLAWLESS, ...model };
    this.x = this.y = 0; // mm east and north
    this.heading = 0; // radians clockwise from north
    this.yawRate = 0; // degrees a second, anticlockwise
    this.speed = this.filteredSpeed = 0; // mm/s forward
    this.charged = new Set(); // the triggers and infrared sensors that the chip holds high
    const sides = profile.drive.kind === 'dc' ? ['left', 'right'] : [];
    this.wheels = sides.map((side) => ({ wiring: profile.drive[side], speed: 0, mm: 0, count: 0 }));
  }

  /** Connect to the chip, which is a new one after each reset. */
  start() {
    const { board, profile, model } = this;
    if (profile.sonar) board.drive(profile.sonar.echo, 0);
    const { battery, gyro } = profile;
    if (battery) this.setVoltage(battery.pin, model.batteryV / battery.divider / 3.3);
    if (gyro && model.gyroBias !== null) {
      const bus = board.mcu.i2c[(gyro.sda >> 1) & 1];
      attachGyro(bus, () => this.yawRate + model.gyroBias, () => this.accel());
    }
    if (!this.wheels.length) return;
    for (const wheel of this.wheels) this.showCount(wheel);
    const alarm = board.clock.createAlarm(() => {
      this.tick();
      alarm.schedule(TICK_NS);
    });
    alarm.schedule(TICK_NS);
  }

  /** Forward, leftward and upward, of a chip over the middle of the axle. */
  accel() {
    const inward = (this.filteredSpeed * this.yawRate * Math.PI) / 180;
    return [(this.speed - this.filteredSpeed) / ACCEL_FILTER_S, inward, GRAVITY];
  }

  /** `share` is of 3.3 V. */
  setVoltage(pin, share) {
    const { adc, chip } = this.board;
    adc.channelValues[pin - chip.firstAdcPin] = Math.round(4095 * share);
  }

  /** The share of its light that a floor sensor gets back. */
  reflection(index) {
    const { tape, ahead, spacing } = this.model.floor, { line, cell_mm: cell } = this.profile;
    const right = (index - (line.pins.length - 1) / 2) * spacing;
    const east = Math.sin(this.heading), north = Math.cos(this.heading);
    const x = this.x + ahead * cell * east + right * north;
    const y = this.y + ahead * cell * north - right * east;
    const offLine = (mm) => Math.abs(mm - cell * Math.round(mm / cell));
    const off = tape === 'grid' ? Math.min(offLine(x), offLine(y)) : tape ? Math.abs(y) : Infinity;
    const dark = Math.max(0, Math.min(1, 0.5 + (TAPE_MM / 2 - off) / SPOT_MM));
    return FLOOR_REFLECTS + (TAPE_REFLECTS - FLOOR_REFLECTS) * dark;
  }

  /** What a motor is given, from -1 to 1. */
  power({ pwm, dir, in1, in2, reverse }) {
    const { board } = this, { standby } = this.profile.drive;
    if (standby !== undefined && !board.duty(standby)) return 0;
    const way = dir === undefined ? board.duty(in1) - board.duty(in2) : 1 - 2 * board.duty(dir);
    return way * (pwm === undefined ? 1 : board.duty(pwm)) * (reverse ? -1 : 1);
  }

  tick() {
    const { drive } = this.profile, { gains, sizes, track } = this.model;
    const seconds = TICK_NS / 1e9;
    const fullSpeed = (Math.PI * drive.wheel_mm * drive.motor_rpm) / 60;
    this.wheels.forEach((wheel, side) => {
      const power = this.power(wheel.wiring);
      const push = Math.max(0, Math.abs(power) - drive.min_duty) / (1 - drive.min_duty);
      const wanted = Math.sign(power) * push * gains[side] * fullSpeed;
      wheel.speed += ((wanted - wheel.speed) * seconds) / (drive.lag_ms / 1000);
      wheel.mm += wheel.speed * seconds;
      if (wheel.wiring.encoder) this.turnEncoder(wheel);
    });
    const [left, right] = this.wheels.map((wheel, side) => wheel.speed * seconds * sizes[side]);
    const clockwise = (left - right) / (drive.track_mm * track);
    this.heading += clockwise;
    this.speed = (left + right) / 2 / seconds;
    this.filteredSpeed += ((this.speed - this.filteredSpeed) * seconds) / ACCEL_FILTER_S;
    this.yawRate = ((-clockwise / seconds) * 180) / Math.PI;
    this.x += (Math.sin(this.heading) * (left + right)) / 2;
    this.y += (Math.cos(this.heading) * (left + right)) / 2;
    if (this.profile.line?.kind === 'analog') {
      this.profile.line.pins.forEach((pin, index) => this.setVoltage(pin, 1 - this.reflection(index)));
    }
  }

  /** Spread the edges that the wheel has earned over the coming tick. */
  turnEncoder(wheel) {
    const { wheel_mm: diameter, counts_per_turn: counts } = this.profile.drive;
    const owed = Math.round((wheel.mm / (Math.PI * diameter)) * counts) - wheel.count;
    const edges = Math.abs(owed);
    for (let edge = 0; edge < edges; edge++) {
      this.board.after((TICK_NS * edge) / edges, () => {
        wheel.count += Math.sign(owed);
        this.showCount(wheel);
      });
    }
  }

  showCount({ wiring, count }) {
    const levels = QUADRATURE[(wiring.encoder_reverse ? -count : count) & 3];
    wiring.encoder?.forEach((number, channel) => this.board.drive(number, levels[channel]));
  }

  /** The chip has changed the state of a pin. */
  onPin(number, state) {
    const { board, model } = this, { sonar, bumper, line } = this.profile;
    const isTrigger = number === sonar?.trigger;
    const onFloor = line?.kind === 'timed' ? line.pins.indexOf(number) : -1;
    const isBumper = bumper?.emitter !== undefined && bumper.pins.includes(number);
    const isInfrared = isBumper || onFloor >= 0;
    if (!isTrigger && !isInfrared) return;
    if (state === HIGH) {
      this.charged.add(number);
      if (isInfrared) board.drive(number, 1);
    } else if (this.charged.delete(number)) {
      if (isInfrared) {
        const us = isBumper ? model.infraredUs : DRAIN_US / this.reflection(onFloor);
        board.after(us * 1e3, () => board.drive(number, 0));
      } else {
        board.after(ECHO_DELAY_NS, () => board.drive(sonar.echo, 1));
        board.after(ECHO_DELAY_NS + model.sonarMm * ECHO_NS_A_MM, () => board.drive(sonar.echo, 0));
      }
    }
  }

  report() {
    return {
      x: this.x,
      y: this.y,
      degrees: (this.heading * 180) / Math.PI,
      counts: this.wheels.map((wheel) => wheel.count),
      powers: this.wheels.map((wheel) => this.power(wheel.wiring)),
    };
  }
}
