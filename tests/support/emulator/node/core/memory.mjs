// The processor's state and the chip's memories in one buffer, and the 16 KB cache that the flash
// and the PSRAM share.
import {
  add, and, call, choose, either, eq, geU, give, I32, load, local, ltU, mul, or, set, shl, shrS,
  shrU, store, sub, when,
} from './wasm.mjs';

// Addresses on the chip.
export const FLASH_START = 0x10000000, PSRAM_START = 0x11000000, RAM_START = 0x20000000;
const ROM_SIZE = 0x8000, FLASH_SIZE = 16 << 20, PSRAM_SIZE = 8 << 20;
export const RAM_SIZE = 520 * 1024;

// What a line of the cache costs, in cycles. The bus takes two for each four bits. MicroPython sets
// the PSRAM to 30 of its clocks for a read and 24 for a write, and 4 cycles pass between two.
const FLASH_READ = 56, PSRAM_READ = 64, PSRAM_WRITE = 52;

// Offsets in the buffer.
export const REGISTERS = 0, FLOAT_REGISTERS = 0x40, STATE = 0xc0;
const CACHE = 0x1000, ROM = 0x8000;
export const RAM = 0x10000, WATCHED = 1 << 20, ENTRIES = 2 << 20;
const FLASH = 18 << 20, PSRAM = FLASH + FLASH_SIZE;

const pages = (PSRAM + PSRAM_SIZE) / 0x10000 + 1;
export const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
export const words = new Int32Array(memory.buffer);
export const rom = new Uint8Array(memory.buffer, ROM, ROM_SIZE);
export const ram = new Uint8Array(memory.buffer, RAM, RAM_SIZE);
export const flash = new Uint8Array(memory.buffer, FLASH, FLASH_SIZE);
export const psram = new Uint8Array(memory.buffer, PSRAM, PSRAM_SIZE);

/** The same bytes as another kind of array. */
export const viewAs = (Kind, bytes) => (
  new Kind(bytes.buffer, bytes.byteOffset, bytes.length / (Kind.BYTES_PER_ELEMENT ?? 1)));

// The words of the state, as indexes of `words`.
export const [
  SIGN, // N is its sign
  RESULT, // Z is set if it is 0
  CARRY, // 0 or 1
  OVERFLOW, // V is its sign
  FPSCR, PRIMASK,
  EVENT, // a SEV has been executed
  PENDING, // an interrupt waits for PRIMASK to be cleared
  BUDGET, CYCLES_LEFT, // of the run that is under way
  LOWEST_SP,
  WATCHED_PC, RETURN_PC, // where a run stops
  CALLED, // it has stopped at a call with a watched object in r0
  STALE, // or at the translation with this number, because the code has changed
] = Array.from({ length: 15 }, (_, index) => STATE / 4 + index);

export const state = (index) => load(4 * index);
export const setState = (index, value) => store(4 * index, 0, value);
export const spend = (cycles) => setState(CYCLES_LEFT, sub(state(CYCLES_LEFT), cycles));
export const END_RUN = [
  setState(BUDGET, sub(state(BUDGET), state(CYCLES_LEFT))), setState(CYCLES_LEFT, 0),
];

export const isCached = (address) => address >= FLASH_START && address < PSRAM_START + PSRAM_SIZE;
export const isWritable = (address) => address >= PSRAM_START;

/** Where an address is in the buffer, or -1 if it is not one of memory. */
export function offsetOf(address) {
  if (address >= RAM_START && address < RAM_START + RAM_SIZE) return address - RAM_START + RAM;
  if (isCached(address)) return address - FLASH_START + FLASH;
  return address >= 0 && address < ROM_SIZE ? address + ROM : -1;
}

// The cache has 1,024 sets of two 8-byte lines, and each set lists its more recently used line
// first. An entry is twice the line's number, plus 1 if the line has to be written back.
const cache = new Int32Array(memory.buffer, CACHE, 2048);

/** Empty the cache, and return the cycles that this takes. */
export function flushCache() {
  const written = cache.reduce((count, entry) => count + (entry & 1), 0);
  cache.fill(-2);
  return written * PSRAM_WRITE;
}

// The numbers of the three functions of `busFunctions`, as translated code imports them.
export const READ = 0, WRITE = 1, USE_LINE = 2;

/** Code that uses the cache's line for an address that is known beforehand. */
export function useLineOf(address) {
  const line = (address - FLASH_START) >> 3;
  return when(sub(load(CACHE + 8 * (line & 1023)), 2 * line), call(USE_LINE, line, 0));
}

/**
 * Reading and writing whatever is not RAM, and using a line of the cache. In their own module,
 * functions 0 and 1 read and write the peripherals, and these follow.
 */
export function busFunctions() {
  const useLine = (offset, writes) => call(2 + USE_LINE, shrU(offset, 3), writes);

  function read(address, size, offset) {
    const masked = (word) => give(and(word, shrU(-1, sub(32, shl(size, 3)))));
    return [
      set(offset, sub(address, FLASH_START)),
      when(ltU(offset, FLASH_SIZE + PSRAM_SIZE), useLine(offset, 0), masked(load(FLASH, offset))),
      when(ltU(address, ROM_SIZE), masked(load(ROM, address))),
      call(READ, address, size),
    ];
  }

  function write(address, size, value, offset) {
    const put = (bytes) => store(FLASH, offset, value, bytes);
    return [
      set(offset, sub(address, FLASH_START)),
      either(
        ltU(sub(address, PSRAM_START), PSRAM_SIZE),
        [useLine(offset, 1), either(eq(size, 4), put(4), either(eq(size, 2), put(2), put(1)))],
        call(WRITE, address, size, value),
      ),
    ];
  }

  function use(line, writes, at, newer, older) {
    const hit = (entry) => when(eq(shrS(entry, 1), line), store(CACHE, at, or(entry, writes)), give());
    const fetching = choose(geU(line, FLASH_SIZE >> 3), PSRAM_READ, FLASH_READ);
    return [
      set(at, shl(and(line, 1023), 3)),
      set(newer, load(CACHE, at)),
      hit(newer),
      set(older, load(CACHE + 4, at)),
      store(CACHE + 4, at, newer),
      hit(older),
      store(CACHE, at, or(shl(line, 1), writes)),
      spend(add(fetching, mul(and(older, 1), PSRAM_WRITE))),
    ];
  }

  const locals = [0, 1, 2, 3, 4].map(local);
  return [
    { name: 'read', takes: 2, gives: 1, locals: [I32], code: read(...locals) },
    { name: 'write', takes: 3, gives: 0, locals: [I32], code: write(...locals) },
    { name: 'useLine', takes: 2, gives: 0, locals: [I32, I32, I32], code: use(...locals) },
  ];
}
