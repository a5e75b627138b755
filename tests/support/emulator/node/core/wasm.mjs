// A small assembler of WebAssembly. Code is a nested array of bytes, labels and branches, and may
// hold functions that give code when it is written out. An operand that is a number is a constant.

export const I32 = 0x7f, I64 = 0x7e;
const NOTHING = 0x40, END = 0x0b, ELSE = 0x05;

function leb(value) { // of a signed number. It also serves where an unsigned one is wanted.
  const bytes = [];
  for (; value < -64 || value > 63; value >>= 7) bytes.push((value & 127) | 128);
  bytes.push(value & 127);
  return bytes;
}

export const operand = (value) => (typeof value === 'number' ? [0x41, leb(value | 0)] : value);
const operator = (...opcode) => (...operands) => [operands.map(operand), opcode];
const operators = (first, count) => Array.from({ length: count }, (_, n) => operator(first + n));

export const [isZero, eq, ne, ltS, ltU, gtS, gtU, leS, leU, geS, geU] = operators(0x45, 11);
export const [add, sub, mul, , divU, , , and, or, xor, shl, shrS, shrU, , rotr] = operators(0x6a, 15);
export const clz = operator(0x67), extend8 = operator(0xc0), extend16 = operator(0xc1);
export const not = (value) => xor(value, -1);
export const choose = (condition, yes, no) => operator(0x1b)(yes, no, condition);

export const i64 = {
  add: operator(0x7c), mul: operator(0x7e), divS: operator(0x7f),
  fromSigned: operator(0xac), fromUnsigned: operator(0xad),
  low: operator(0xa7),
  high: (value) => [value, 0x42, 32, 0x88, 0xa7],
  join: (high, low) => [high, 0xad, 0x42, 32, 0x86, low, 0xad, 0x84],
};
export const f32 = {
  eq: operator(0x5b), ne: operator(0x5c), lt: operator(0x5d), gt: operator(0x5e),
  abs: operator(0x8b), neg: operator(0x8c), ceil: operator(0x8d), floor: operator(0x8e),
  trunc: operator(0x8f), nearest: operator(0x90), sqrt: operator(0x91),
  add: operator(0x92), sub: operator(0x93), mul: operator(0x94), div: operator(0x95),
  min: operator(0x96), max: operator(0x97), copySign: operator(0x98),
  fromSigned: operator(0xb2), fromUnsigned: operator(0xb3),
  toSigned: operator(0xfc, 0), toUnsigned: operator(0xfc, 1),
  fromBits: operator(0xbe), bits: operator(0xbc),
  constant: (value) => [0x43, ...new Uint8Array(Float32Array.of(value).buffer)],
  multiplyAdd: (a, b, c) => [a, 0xbb, b, 0xbb, 0xa2, c, 0xbb, 0xa0, 0xb6], // in double precision
};

const LOADS = { 1: 0x2d, 2: 0x2f, 4: 0x28 }, STORES = { 1: 0x3a, 2: 0x3b, 4: 0x36 };
export const load = (base, offset = 0, size = 4) => [operand(offset), LOADS[size], 0, leb(base)];
export const store = (base, offset, value, size = 4) => (
  [operand(offset), operand(value), STORES[size], 0, leb(base)]);

export const local = (index) => [0x20, index];
export const set = ([, index], value) => [operand(value), 0x21, index];
export const call = (index, ...values) => [values.map(operand), 0x10, index];
export const callIndirect = (type, index, ...values) => [values, index, 0x11, type, 0];
export const give = (value = []) => [operand(value), 0x0f];
export const UNREACHABLE = [0x00];

export const block = (label, ...body) => ({ start: [0x02, NOTHING], label, body });
export const loop = (label, ...body) => ({ start: [0x03, NOTHING], label, body });
export const when = (condition, ...body) => [condition, { start: [0x04, NOTHING], body }];
export const either = (condition, yes, no, type = NOTHING) => (
  [condition, { start: [0x04, type], body: [yes, ELSE, no] }]);
export const branch = (label) => [0x0c, { to: label }];
export const branchByIndex = (index, labels) => (
  [index, 0x0e, leb(labels.length - 1), labels.map((label) => ({ to: label }))]);

function write(code, bytes = [], labels = []) {
  if (Array.isArray(code)) {
    for (let i = 0; i < code.length; i++) {
      if (typeof code[i] === 'number') bytes.push(code[i]);
      else write(code[i], bytes, labels);
    }
  } else if (typeof code === 'function') {
    write(code(), bytes, labels);
  } else if (code.start) {
    labels.push(code.label);
    write([code.start, code.body, END], bytes, labels);
    labels.pop();
  } else {
    write(leb(labels.length - 1 - labels.lastIndexOf(code.to)), bytes);
  }
  return bytes;
}

const list = (items) => [leb(items.length), items];
const sized = (code) => list(write(code));
const text = (name) => list([...Buffer.from(name)]);

/**
 * Make a module, and return its functions by name. `imports` are { run, takes, gives }, and
 * `functions` are { name, takes, gives, locals, code }, where `takes` and `gives` count 32-bit
 * numbers. The imports are numbered first, and each function's type has the function's own number.
 */
export function instantiate({ memory, table, imports, functions }) {
  const words = (count) => list(Array(count).fill(I32));
  const number = (index) => imports.length + index;
  const imported = imports.map((_, index) => [text('env'), text(`${index}`), 0, index]);
  imported.push([text('env'), text('memory'), 2, 0, 0]);
  if (table) imported.push([text('env'), text('table'), 1, 0x70, 0, 0]);
  const sections = {
    1: [...imports, ...functions].map(({ takes, gives }) => [0x60, words(takes), words(gives)]),
    2: imported,
    3: functions.map((_, index) => number(index)),
    7: functions.map(({ name }, index) => [text(name), 0, number(index)]),
    10: functions.map(({ locals, code }) => sized([list(locals.map((type) => [1, type])), code, END])),
  };
  const bytes = write([
    0, ...Buffer.from('asm'), 1, 0, 0, 0,
    Object.entries(sections).map(([id, items]) => [Number(id), sized(list(items))]),
  ]);
  const env = { memory, table, ...imports.map(({ run }) => run) };
  return new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(bytes)), { env }).exports;
}
