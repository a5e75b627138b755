// node main.mjs MODULES CHIP UF2
// An emulated board. Each line of input is a command in JSON, and is answered with one line.
// Time passes only in the command `run`. Times in commands are in ms, and in answers in ns.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import readline from 'node:readline';
import { Board } from './board.mjs';
import { CHIPS } from './chips.mjs';
import { Core } from './core/core.mjs';
import { flash, memory, offsetOf, rom } from './core/memory.mjs';
import { flashHooks, loadUf2 } from './flash.mjs';
import { World } from './world.mjs';

const [modules, chipName, uf2] = process.argv.slice(2);
const library = createRequire(path.resolve(modules, 'index.js'))('rp2350js'), chip = CHIPS[chipName];
rom.set(new Uint8Array(chip.make(library).bootrom.buffer));
const core = new Core(chip, flashHooks(chip)); // It outlives each board, with all that it has translated.
let board = null;

const bytesAt = (address, size) => Buffer.from(memory.buffer, offsetOf(address), size);

function send(text) {
  for (const byte of Buffer.from(text, 'latin1')) board.input.push(byte);
}

const SAMPLE_NS = 20e3;
let stopNs = null; // the result of the latest `timeStop`

const COMMANDS = {
  newBoard() {
    loadUf2(uf2);
    board = new Board(library, chip, core);
  },
  run({ ms, data, untilOutput }) {
    send(data);
    board.run(ms * 1e6, untilOutput);
    return { data: Buffer.from(board.output.splice(0)).toString('latin1') };
  },
  send: ({ data, afterMs }) => board.after(afterMs * 1e6, () => send(data)),
  reading: ({ reading }) => board.usb.setReading(reading),
  pin: ({ pin, level, afterMs }) => board.after(afterMs * 1e6, () => board.drive(pin, level)),
  // Carry out the command `cause`, and time how long the motor pins take to become safe.
  timeStop({ cause, afterMs, during }) {
    stopNs = null;
    const sample = (start) => {
      if (board.holds(board.world.profile.motor_pins)) stopNs = board.now - start;
      else board.after(SAMPLE_NS, () => sample(start));
    };
    const begin = () => {
      COMMANDS[cause.command]({ ...cause, afterMs: 0 });
      sample(board.now);
    };
    board.after(afterMs * 1e6, during ? () => board.trace.onNextCall.set(during, begin) : begin);
  },
  stopTime: () => ({ ns: stopNs }),
  wire({ profile, model }) {
    board.world = new World(board, profile, model);
    board.world.start();
  },
  carryBack() {
    Object.assign(board.world, { x: 0, y: 0, heading: 0 });
  },
  model({ changes }) {
    Object.assign(board.world.model, changes);
  },
  world: () => ({ ...board.world.report(), levels: board.levels }),
  record({ pins }) {
    board.trace.pins = new Set(pins);
  },
  watch({ functions, gcCollect }) {
    board.trace.watch(core, functions, gcCollect);
  },
  trace: () => ({ ...board.trace.take(board.now), lowestSp: core.lowestSp }),
  idle: () => ({ ns: board.trace.idleNs }),
  readRam: ({ address, size }) => ({ hex: bytesAt(address, size).toString('hex') }),
  writeRam({ address, hex }) {
    bytesAt(address, hex.length / 2).write(hex, 'hex');
  },
  // The processor halts until the next reset. PWM, PIO and the watchdog go on.
  hang() {
    board.hung = true;
  },
  powerOn: () => board.powerOn(),
  loadFileSystem({ file }) {
    const image = fs.readFileSync(file);
    flash.set(image, chip.flashSize - image.length); // MicroPython keeps it at the end of the flash
  },
};

for await (const line of readline.createInterface(process.stdin)) {
  const request = JSON.parse(line);
  const answer = COMMANDS[request.command](request);
  console.log(JSON.stringify({ ...answer, now: board.now, resets: board.resets }));
}
