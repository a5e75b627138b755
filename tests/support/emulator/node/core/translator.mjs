// Translates the chip's code to WebAssembly when it first runs. One function holds the blocks that
// branches lead to from one address. Calls, returns and computed jumps go through `run`.
import * as m from './memory.mjs';
import { BLOCK, Instruction, LOCALS, passes, PC, reg, setReg } from './operations.mjs';
import { decode16 } from './thumb16.mjs';
import { decode32 } from './thumb32.mjs';
import {
  add, and, block, branch, branchByIndex, callIndirect, eq, give, gtS, I32, instantiate, load, local,
  loop, ne, or, set, shl, shrU, UNREACHABLE, when,
} from './wasm.mjs';

const { state, words } = m;
const halves = new Uint16Array(m.memory.buffer);
const MOST_INSTRUCTIONS = 300; // in one function
const HAS_TIME = gtS(state(m.CYCLES_LEFT), 0);

// The table of blocks is indexed by part of a block's address. An entry is two words: the address
// plus 1, and the function's number times 1,024 plus the block's.
const entryOf = (pc) => m.ENTRIES / 4 + ((pc & 0xffffe) | ((pc >>> 8) & 0x300000));
const entryOffsetOf = (pc) => shl(or(and(pc, 0xffffe), and(shrU(pc, 8), 0x300000)), 2);

export class Translator {
  /** `read` and `write` reach the peripherals. Code at the addresses in `hooks` is never run. */
  constructor({ read, write, hooks }) {
    this.hooks = hooks;
    this.table = new WebAssembly.Table({ element: 'anyfunc', initial: 1 << 16 });
    this.starts = [[]]; // of each function's blocks, by its number
    const bus = m.busFunctions();
    const exported = instantiate({
      memory: m.memory,
      table: this.table,
      imports: [{ ...bus[m.READ], run: read }, { ...bus[m.WRITE], run: write }],
      functions: [...bus, dispatcher(2 + bus.length)],
    });
    this.imports = bus.map((each) => ({ ...each, run: exported[each.name] }));
    /** Given 0, it runs until the cycles are spent, or it meets a watched or an unknown address. */
    this.run = exported.run;
  }

  knows(pc) {
    return words[entryOf(pc)] === pc + 1;
  }

  forget(number) {
    for (const pc of this.starts[number]) if (this.knows(pc)) words[entryOf(pc)] = 0;
  }

  /** Returns false if the instruction at `start` is one for the library. */
  translate(start) {
    const number = this.starts.length, indexes = new Map(); // of the blocks, by their addresses
    let current = 0; // the block that is being written out
    const jump = (pc) => () => {
      if (!indexes.has(pc)) return give(pc);
      if (indexes.get(pc) > current) return branch(pc);
      return [set(BLOCK, indexes.get(pc)), when(HAS_TIME, branch('top')), give(pc)];
    };
    const { steps, starts } = this.explore(start, { jump, leave: give });
    if (!steps.size) return false;

    starts.forEach((pc, index) => indexes.set(pc, index));
    let code = branchByIndex(BLOCK, starts);
    starts.forEach((pc, index) => {
      const run = [steps.get(pc)];
      const leadsOn = (step) => step.goesOn && steps.has(step.next) && !indexes.has(step.next);
      while (leadsOn(run.at(-1))) run.push(steps.get(run.at(-1).next));
      code = [block(pc, code), () => {
        current = index;
        return [blockCode(run, number), jump(run.at(-1).next)];
      }];
      words.set([pc + 1, (number << 10) | index], entryOf(pc));
    });
    const body = { name: 'f', takes: 1, gives: 1, locals: LOCALS, code: [loop('top', code), UNREACHABLE] };
    this.table.set(number, instantiate({ memory: m.memory, imports: this.imports, functions: [body] }).f);
    this.starts.push(starts);
    return true;
  }

  /** The steps that can be reached from `start` and are new, and where blocks start among them. */
  explore(start, exits) {
    const steps = new Map(), starts = new Set([start]);
    for (let pc of starts) {
      while (!steps.has(pc) && steps.size < MOST_INSTRUCTIONS && !this.knows(pc) && !this.hooks.has(pc)) {
        const step = decodeStep(pc, exits);
        if (!step) break;
        steps.set(pc, step);
        for (const target of step.targets) starts.add(target);
        if (!step.goesOn) break;
        pc = step.next;
        if (step.branches || steps.has(pc)) starts.add(pc);
      }
    }
    return { steps, starts: [...starts].filter((pc) => steps.has(pc)).sort((a, b) => a - b) };
  }
}

/** It has the type of a translated function, so that `type`, its own number, can stand for theirs. */
function dispatcher(type) {
  const [pc, entry] = [0, 1].map(local);
  const code = [
    set(pc, reg(PC)),
    block('end', loop(
      'next',
      set(entry, entryOffsetOf(pc)),
      when(ne(load(m.ENTRIES, entry), add(pc, 1)), branch('end')),
      set(entry, load(m.ENTRIES + 4, entry)),
      set(pc, callIndirect(type, shrU(entry, 10), and(entry, 1023))),
      when(or(eq(pc, state(m.WATCHED_PC)), eq(pc, state(m.RETURN_PC))), branch('end')),
      when(HAS_TIME, branch('next')),
    )),
    setReg(PC, pc),
    pc,
  ];
  return { name: 'run', takes: 1, gives: 1, locals: [I32], code };
}

/** One instruction, or an IT with all that it governs. Null if the library has to execute it. */
function decodeStep(pc, exits) {
  if (m.offsetOf(pc) < 0) return null;
  const op = halves[m.offsetOf(pc) >> 1];
  if (op >> 8 !== 0xbf || !(op & 15)) return decode(pc, false, exits);
  const step = { pc, next: pc + 2, cycles: 1, targets: [], branches: false, goesOn: true, code: [] };
  for (let bits = op & 255; bits & 15; bits = (bits & 0xe0) | ((bits << 1) & 31)) {
    const it = decode(step.next, true, exits);
    if (!it) return null;
    step.code.push(when(passes(bits >> 4), it.cycles > 1 ? m.spend(it.cycles - 1) : [], it.code));
    step.targets.push(...it.targets);
    step.branches ||= it.branches;
    step.next = it.next;
    step.cycles++;
  }
  return step;
}

function decode(pc, isConditional, exits) {
  const at = m.offsetOf(pc) >> 1, isWide = halves[at] >= 0xe800;
  const it = new Instruction(pc, isWide ? 4 : 2, isConditional, exits);
  it.code = isWide ? decode32(it, halves[at], halves[at + 1]) : decode16(it, halves[at]);
  return it.code && it;
}

function blockCode(steps, number) {
  const start = steps[0].pc, end = steps.at(-1).next, code = [];
  if (m.isWritable(start)) {
    code.push(when(hasChanged(start, end), m.setState(m.STALE, number), m.END_RUN, give(start)));
  }
  code.push(m.spend(steps.reduce((cycles, step) => cycles + step.cycles, 0)));
  let line = start & ~7;
  for (const step of steps) {
    for (; line < step.next && m.isCached(line); line += 8) code.push(m.useLineOf(line));
    code.push(step.code);
  }
  return code;
}

function hasChanged(start, end) {
  let changed = 0;
  for (let pc = start; pc < end; pc += 4) {
    const offset = m.offsetOf(pc), size = Math.min(4, end - pc);
    const bits = halves[offset >> 1] | (size === 4 ? halves[(offset >> 1) + 1] << 16 : 0);
    changed = or(changed, ne(load(offset, 0, size), bits));
  }
  return changed;
}
