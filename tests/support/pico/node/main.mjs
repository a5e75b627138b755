// node main.mjs MODULES BOOT_ROM UF2
// An emulated Pico. Each line of input is a command in JSON, and is answered with one line.
// Time passes only in the command `run`. Times in commands are in ms, and in answers in ns.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import readline from 'node:readline';
import { Board } from './board.mjs';
import { flash, loadRom, loadUf2 } from './memory.mjs';
import { World } from './world.mjs';

const RAM = 0x20000000;

const [modules, bootRom, uf2] = process.argv.slice(2);
loadRom(bootRom);
loadUf2(uf2);
const board = new Board(createRequire(path.resolve(modules, 'index.js'))('rp2040js'));

function send(text) {
  for (const byte of Buffer.from(text, 'latin1')) board.input.push(byte);
}

const SAMPLE_NS = 20e3;
let stopNs = null; // the result of the latest `timeStop`

const COMMANDS = {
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
    board.trace.watch(board.mcu, board.quick, functions, gcCollect);
  },
  trace: () => ({ ...board.trace.take(board.now), lowestSp: board.quick.lowestSp }),
  idle: () => ({ ns: board.trace.idleNs }),
  peek: ({ address }) => ({ word: board.mcu.readUint32(address) >>> 0 }),
  readRam: ({ address, size }) => ({
    hex: Buffer.from(board.mcu.sram.subarray(address - RAM, address - RAM + size)).toString('hex'),
  }),
  writeRam: ({ address, hex }) => board.mcu.sram.set(Buffer.from(hex, 'hex'), address - RAM),
  // The processor halts until the next reset. PWM, PIO and the watchdog go on.
  hang() {
    board.hung = true;
  },
  powerOn: () => board.powerOn(),
  loadFileSystem({ file }) {
    const image = fs.readFileSync(file);
    flash.set(image, flash.length - image.length); // MicroPython keeps it at the end of the flash
  },
};

for await (const line of readline.createInterface(process.stdin)) {
  const request = JSON.parse(line);
  const answer = COMMANDS[request.command](request);
  console.log(JSON.stringify({ ...answer, now: board.now, resets: board.resets }));
}
