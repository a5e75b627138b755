"""An RP2040's PIO and watchdog for the rig, so that their drivers are tested without an image.

The PIO programs are run instruction by instruction, as section 3.4 of the chip's data sheet
describes them. Only what gridbot's programs use is here, and anything else raises.
"""

import sys
from collections import deque
from types import FunctionType, SimpleNamespace

from gridbot._sim.rig import Rig

_WORD = 0xFFFFFFFF
_INSTRUCTIONS_IN_A_BLOCK = 32
_OPERANDS = ("pin", "pins", "x", "y", "isr", "osr", "x_dec", "y_dec", "not_x")
_SHIFTCTRL_XOR, _JOIN_RX = 0x502010D0, 1 << 31
_WATCHDOG_CTRL_CLEAR, _WATCHDOG_ENABLE = 0x4005B000, 1 << 30
_WATCHDOG_REASON, _WATCHDOG_SCRATCH4 = 0x40058008, 0x4005801C


class _Instruction:
    def __init__(self, name, operands):
        self.name, self.operands, self.delay = name, operands, 0

    def __getitem__(self, delay):
        self.delay = delay


def _assemble(function, options):
    program = SimpleNamespace(code=[], labels={}, wrap_target=0, options=options)

    def emitter(name):
        def emit(*operands):
            program.code.append(_Instruction(name, operands))
            return program.code[-1]

        return emit

    names = {name: name for name in _OPERANDS}
    names |= {name: emitter(name) for name in ("jmp", "wait", "in_", "out", "pull", "mov", "set")}
    names["irq"], names["rel"] = emitter("irq"), lambda number: f"rel {number}"
    names["label"] = lambda label: program.labels.update({label: len(program.code)})
    names["wrap_target"] = lambda: setattr(program, "wrap_target", len(program.code))
    FunctionType(function.__code__, names)()
    assert len(program.code) <= _INSTRUCTIONS_IN_A_BLOCK
    return program


class _StateMachine:
    def __init__(self, rp2):
        self._rp2, self._chip = rp2, rp2.chip
        self.registers = {"x": 0, "y": 0, "isr": 0, "osr": 0}
        self.tx, self._rx = deque(), deque()
        self._alarm = None

    def init(self, program, freq, in_base=None, jmp_pin=None, out_base=None, set_base=None):
        self._program, self._freq, self._jmp_pin, self._in_base = program, freq, jmp_pin, in_base
        self.active(False)
        self.tx.clear()
        self._outputs = {}
        for kind, base in (("out", out_base), ("set", set_base)):
            if base:
                levels = program.options[f"{kind}_init"]
                count = len(levels) if isinstance(levels, tuple) else 1
                self._outputs[kind] = range(base.name, base.name + count)
                self._rp2.pio_pins.update(self._outputs[kind])
                self._write(kind, 0)
        if in_base:
            in_base.line.handler = lambda pin: self._wake()
        self._running = self._run()

    def active(self, active):
        self._active = active
        if self._alarm and not active:
            self._chip.alarms.remove(self._alarm)
            self._alarm = None
        self._wake()

    def restart(self):
        was_active, self._running = self._active, self._run()
        self.active(False)
        self.active(was_active)

    def irq(self, handler, hard):
        assert hard
        self._handler = handler

    def put(self, word):
        depth = 8 if self._program.options.get("fifo_join") == "JOIN_TX" else 4
        assert 0 <= word <= _WORD and len(self.tx) < depth, "put would block"
        self.tx.append(word)
        self._wake()

    def tx_fifo(self):
        return len(self.tx)

    def get(self):
        return self._rx.popleft()

    def exec(self, word):
        """Only `in x` and `in y`, of just so many bits that they are pushed at once."""
        opcode, source, bits = word >> 13, word >> 5 & 7, word & 31
        options = self._program.options
        assert opcode == 0b010 and options["autopush"] and bits == options["push_thresh"]
        self._rx.append(self.registers[{1: "x", 2: "y"}[source]] & ((1 << bits) - 1))

    def _wake(self):
        if self._active and not self._alarm and (us := next(self._running)):
            self._alarm = self._chip.after(us, self._on_alarm)

    def _on_alarm(self):
        self._alarm = None
        self._wake()

    def _run(self):
        """It yields the microseconds until its next output, or 0 while it is stalled."""
        program, registers = self._program, self.registers
        counter = cycles = 0
        while True:
            instruction = program.code[counter]
            name, operands = instruction.name, instruction.operands
            if cycles and (name in ("pull", "irq") or operands[0] == "pins"):
                yield cycles * 1_000_000 // self._freq
                cycles = 0
            after = counter + 1 if counter + 1 < len(program.code) else program.wrap_target
            match name, operands:
                case "wait", (level, "pin", 0):
                    while self._in_base.line.level != level:
                        yield 0
                case "pull", ():
                    while not self.tx:
                        yield 0
                    registers["osr"] = self.tx.popleft()
                case "jmp", ("x_dec", label) if program.labels[label] == counter:
                    cycles, registers["x"] = cycles + registers["x"], _WORD  # a delay, in one go
                case "jmp", (*condition, label):
                    after = program.labels[label] if self._holds(*condition) else after
                case "out", (target, bits) if program.options["out_shiftdir"] == "SHIFT_RIGHT":
                    self._store(target, registers["osr"] & ((1 << bits) - 1))
                    registers["osr"] >>= bits
                case "in_", (source, bits) if program.options["in_shiftdir"] == "SHIFT_RIGHT":
                    both = registers[source] << 32 | registers["isr"]
                    registers["isr"] = both >> bits & _WORD
                case "mov", (target, source):
                    self._store(target, registers[source])
                case "set", ("pins", levels):
                    self._write("set", levels)
                case "set", ("x", number):
                    registers["x"] = number
                case "irq", ("rel 0",):
                    self._handler(self)
                case _:
                    raise NotImplementedError((name, operands))
            counter, cycles = after, cycles + 1 + instruction.delay

    def _holds(self, condition=None):
        if condition in ("x_dec", "y_dec"):
            before = self.registers[condition[0]]
            self.registers[condition[0]] = (before - 1) & _WORD
            return before != 0
        if condition == "pin":
            return self._jmp_pin.line.level
        return {None: True, "not_x": self.registers["x"] == 0}[condition]

    def _store(self, target, value):
        if target == "pins":
            self._write("out", value)
        else:
            self.registers[target] = value

    def _write(self, kind, levels):
        numbers = self._outputs[kind]
        lines = {n: self._chip.line(n) for n in numbers if n in self._rp2.pio_pins}
        for number, line in lines.items():
            line.level = levels >> (number - numbers[0]) & 1
        for line in lines.values():
            line.listener()


class _Memory(dict):
    def __init__(self, rp2):
        self._rp2 = rp2

    def __missing__(self, address):
        return 0

    def __setitem__(self, address, value):
        super().__setitem__(address, value)
        if address == _WATCHDOG_CTRL_CLEAR and value & _WATCHDOG_ENABLE:
            self._rp2.fed_us = None
        for number, machine in self._rp2.machines.items():
            flips = _SHIFTCTRL_XOR + number // 4 * 0x100000 + number % 4 * 0x18
            if address == flips and value & _JOIN_RX:
                machine.tx.clear()


class Rp2:
    """Stands for the module rp2, and completes a rig's `machine`. The radio has `radio_id`."""

    PIO = SimpleNamespace(OUT_LOW="OUT_LOW", SHIFT_RIGHT="SHIFT_RIGHT", JOIN_TX="JOIN_TX")

    def __init__(self, rig, radio_id=None):
        self.chip, self._radio_id = rig.chip, radio_id
        self.machines = {}
        self.pio_pins = set()  # until a Pin takes one back
        self.fed_us = None  # None while the watchdog is disarmed
        self._timeout_us = 0
        self._memory = rig.machine.mem32 = _Memory(self)
        rig.machine.WDT = self._arm
        pio_pins = self.pio_pins

        class Pin(type(rig.machine.Pin)):
            def __call__(self, name, *args, **options):
                pio_pins.discard(name)
                return super().__call__(name, *args, **options)

        rig.machine.Pin = Pin(rig.chip)

    def asm_pio(self, **options):
        return lambda function: _assemble(function, options)

    def StateMachine(self, number, *args, **options):  # noqa: N802
        if number == self._radio_id:
            raise ValueError("StateMachine claimed by external resource")
        machine = self.machines.setdefault(number, _StateMachine(self))
        if args:
            machine.init(*args, **options)
        return machine

    @property
    def watchdog_is_due(self):
        return self.fed_us is not None and self.chip.now_us - self.fed_us >= self._timeout_us

    def fire_watchdog(self):
        """Leave the registers as its reset does. The caller starts the firmware again."""
        assert self.watchdog_is_due
        self._memory[_WATCHDOG_REASON], self.fed_us = 1, None

    def feed(self):
        self.fed_us = self.chip.now_us

    def _arm(self, timeout):
        self._timeout_us = 1000 * timeout
        self._memory[_WATCHDOG_SCRATCH4] = 0x6AB73121  # the mark of the SDK's watchdog_enable
        self.feed()
        return self


def give_rigs_an_rp2(monkeypatch, radio_id=None):
    """Each rig that is made from now on has an Rp2, as `rig.rp2`."""
    plain_init = Rig.__init__

    def init(rig, *args, **options):
        plain_init(rig, *args, **options)
        rig.rp2 = Rp2(rig, radio_id)
        monkeypatch.setitem(sys.modules, "rp2", rig.rp2)

    monkeypatch.setattr(Rig, "__init__", init)
