// Writable flash. The boot ROM's routines for it are carried out here.
import fs from 'node:fs';
import { flash, FLASH_START, flushCache, rom, viewAs } from './core/memory.mjs';
import { LR, PC } from './core/operations.mjs';

// A W25Q16JV's typical times.
const ERASE_NS_A_BYTE = 45e6 / 4096;
const WRITE_NS_A_BYTE = 0.4e6 / 256;

const FUNCTION_TABLE_POINTER = 0x14;
const ROUTINES = { // by their names in the ROM's table; each returns the time that it takes
  IF: () => 0, // connect the flash
  EX: () => 0, // leave execute-in-place
  CX: () => 0, // enter it again
  FC: (core) => flushCache() * core.cycleNs,
  RE(core, start, length) {
    flash.fill(0xff, start, start + length);
    return ERASE_NS_A_BYTE * length;
  },
  RP(core, start, source, length) {
    for (let i = 0; i < length; i++) flash[start + i] &= core.mcu.readUint8(source + i);
    return WRITE_NS_A_BYTE * length;
  },
};

/** The `hooks` of a Core. */
export function flashHooks(chip) {
  const halves = viewAs(Uint16Array, rom), hooks = new Map();
  for (const [code, address] of chip.romRoutines(halves, halves[FUNCTION_TABLE_POINTER / 2] / 2)) {
    const name = String.fromCharCode(code & 255, code >> 8);
    if (!chip.hookedRoutines.includes(name)) continue;
    hooks.set(address & ~1, (core) => {
      core.registers[PC] = core.registers[LR] & ~1;
      return ROUTINES[name](core, ...core.registers.subarray(0, 3));
    });
  }
  return hooks;
}

const ABSOLUTE_FAMILY = 0xe48bff57; // of a block that is only there for an RP2350's boot loader

/** Erase the flash, and put a .uf2 file's program in it. */
export function loadUf2(path) {
  const data = fs.readFileSync(path);
  flash.fill(0xff);
  for (let block = 0; block < data.length; block += 512) {
    if (data.readUInt32LE(block + 28) === ABSOLUTE_FAMILY) continue;
    const address = data.readUInt32LE(block + 12), length = data.readUInt32LE(block + 16);
    flash.set(data.subarray(block + 32, block + 32 + length), address - FLASH_START);
  }
}
