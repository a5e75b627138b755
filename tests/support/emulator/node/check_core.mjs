// node check_core.mjs MODULES COUNT
// Runs seeded random instructions both translated and on the library's own Cortex-M33, and prints
// how many it has compared, and those whose registers, flags or memory differ.
import { createRequire } from 'node:module';
import path from 'node:path';
import { CHIPS } from './chips.mjs';
import { Core } from './core/core.mjs';
import { flash, FLASH_START, ram, RAM_START, viewAs } from './core/memory.mjs';
import { PC, SP } from './core/operations.mjs';

const [modules, count] = process.argv.slice(2), chip = CHIPS.RP2350;
const mcu = chip.make(createRequire(path.resolve(modules, 'index.js'))('rp2350js'));
const core = new Core(chip, new Map()), [slow] = mcu.core, { registers } = core;
chip.connect(mcu, {});
core.attach(mcu, () => {});

let seed = 1;
function random() {
  seed ^= seed << 13;
  seed ^= seed >>> 17;
  seed ^= seed << 5;
  return seed >>> 0;
}
const pick = (items) => items[random() % items.length];

// An x is any bit. The registers of 32-bit instructions are from r0 to r7. The library rounds
// the sums of SMLAL and UMLAL, and loses the borrow of a 32-bit SBC of -1, so those are left out.
const ARITHMETIC = [
  '00xxxxxxxxxxxxxx', '010000xxxxxxxxxx', '10110010xxxxxxxx', '1011101000xxxxxx',
  ...['0000', '0001', '0010', '0011', '0100', '1000', '1010', '1101', '1110'].flatMap((kind) => [
    `1110101${kind}x0xxx 0xxx0xxxxxxx0xxx`, `11110x0${kind}x0xxx 0xxx0xxxxxxxxxx1`,
  ]),
  '11110x10x100xxxx 0xxx0xxxxxxxxxxx', '11110011x1000xxx 00xx0xxxxx00xxxx',
  '1111001101100xxx 00xx0xxxxx01xxxx',
  '111110100xxx0xxx 11110xxx00000xxx', '111110100x0x1111 11110xxx10xx0xxx',
  '1111101100000xxx 0xxx0xxx000x0xxx',
  '1111101110x00xxx 00xx01xx00000xxx', '1111101110x10xxx 11110xxx11110xxx',
];
const TRANSFERS = [
  '011xxxxxxxxxxxxx', '100xxxxxxxxxxxxx', '1011x100xxxxxxx1', '11001xxxxxxxxxx1',
  '11111000100x0xxx 0xxx0000xxxxxxxx', '1111100x001100xx 01xx1xx1xxxxxxx0',
  '11111000010x00xx 01xx1xx1xxxxxx00',
  '1110100xx11x00xx 010x011x00xxxxxx', '1110100010xx00xx 000xxxxx1x1x0000',
  '1110100100xx00xx 000xxxxx1x1x0000',
];
const EDGES = [0, 1, 31, 32, 33, 0x7fffffff, 0x80000000, 0xffffffff];
const IT = 0xbf08, UNDEFINED = 0xde00; // which ends a translation
const code = viewAs(Uint16Array, flash), data = ram.subarray(0, 2048);
const outcome = () => `${registers.join()} ${slow.regs.xpsr >>> 28} ${Buffer.from(data).toString('hex')}`;

data.set(data.map(random));
const differences = [];
let compared = 0;
for (let trial = 0; trial < count; trial++) {
  const transfers = random() % 4 === 0, pc = FLASH_START + 8 * trial;
  const halves = pick(transfers ? TRANSFERS : ARITHMETIC).split(' ')
    .map((pattern) => parseInt(pattern.replaceAll('x', () => random() & 1), 2));
  if (random() % 3 === 0) halves.unshift(IT | ((random() % 14) << 4));
  code.set([...halves, UNDEFINED], 4 * trial);
  if (!core.translator.translate(pc)) continue;

  const address = () => RAM_START + 512 + 4 * (random() % 64);
  const before = registers.map(() => (transfers ? address() : random() % 2 ? pick(EDGES) : random()));
  Object.assign(before, { [SP]: address(), [PC]: pc });
  const flags = random() << 28, bytes = Uint8Array.from(data);
  const [translated, expected] = [() => core.run(100), () => slow.executeInstruction()].map((step) => {
    registers.set(before);
    data.set(bytes);
    slow.regs.xpsr = flags;
    while (registers[PC] < pc + 2 * halves.length) step();
    return outcome();
  });
  compared++;
  if (translated !== expected) differences.push(halves.map((half) => half.toString(16)).join(' '));
}
console.log(JSON.stringify({ compared, differences }));
