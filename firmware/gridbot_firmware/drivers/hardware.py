"""The chip's pins and timers, and the few ways in which MicroPython's ports differ."""

from gridbot_core.limits import PIO_PINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from gridbot_firmware.drivers.watchdog import Watchdog

_STATE_MACHINES = 8
_OFFSETS = 1  # in an assembled PIO program: where it is in each block, or -1
_ENOMEM = 12
# A bus that hangs must not hold up the loop. But an ESP32 rounds the timeout down to its ticks of
# 10 ms, of which the first may be all but over.
_I2C_TIMEOUT_US = 2000
_ESP32_I2C_TIMEOUT_US = 20_000
# A classic ESP32 and an S3 have timers 0 to 3. A C3 has 0 and 1, or 0 and 2 in MicroPython 1.23,
# which refuses no number. Other ports have only virtual ones. Steppers and scripts take 0 first.
_SPARE_TIMERS = (2, 1, 0, -1)


class Hardware:
    def __init__(self, profile: "dict[str, Any]", machine: "Any", time: "Any") -> None:
        self.time = time
        self.machine = machine
        self.esp32 = profile.get("chip") == "esp32"
        self.powered = False  # is any motor?
        self.cut = ""  # why an interrupt has cut the power, until the loop has heard of it
        self.watchdog: Watchdog | None = None
        self._motor_pins = profile.get("motor_pins", ())
        self.servo_settings = profile.get("servo")
        self.servo: Any = None  # its driver, once it has been turned
        self.rp2: Any = None  # MicroPython's module, once a state machine has been asked for
        self.next_state_machine = 0
        self._programs: dict[Any, Any] = {}
        self._lent: list[tuple[int, int, Any]] = []  # each program's offset and block before it
        self.next_counter = 0  # the first of an ESP32's pulse counters that is free

    def load_watchdog(self) -> None:
        """Only a board with motors has use for one."""
        if self._motor_pins and hasattr(self.machine, "WDT"):
            from gridbot_firmware.drivers.watchdog import Esp32Watchdog, Watchdog

            self.watchdog = (Esp32Watchdog if self.esp32 else Watchdog)(self.machine)
            self.watchdog.disarm()  # it outlives a soft reset

    def before_power_on(self) -> None:
        self.powered = True
        if self.watchdog:
            self.watchdog.arm()

    def after_power_on(self) -> None:
        """An interrupt may have come in the middle, and then its cut must stand."""
        if self.cut:
            self.cut_power(self.cut)

    def after_power_off(self) -> None:
        self.powered = False
        if self.watchdog:
            self.watchdog.disarm()

    def cut_power(self, reason: str) -> None:
        """For an interrupt, such as the stop button's. It allocates nothing."""
        self.cut = reason
        for number, level in self._motor_pins:
            self.machine.Pin(number, self.machine.Pin.OUT, value=level)

    def make_safe(self) -> None:
        """Make every motor pin a plain output at its safe level, whatever gets in the way.

        That also takes the pin from PWM, which may have frozen high. A Ctrl-C waits for the end.
        """
        interrupt = None
        for number, level in self._motor_pins:
            for _ in range(2):
                try:
                    # Not by `output`: one more call might be too deep for a script's stack.
                    self.machine.Pin(number, self.machine.Pin.OUT, value=level)
                    break
                except KeyboardInterrupt as error:
                    interrupt = error
                except Exception:  # noqa: BLE001, S110 - the other pins must still have their turn
                    pass
        if self.powered:
            self.after_power_off()
        if interrupt:
            raise interrupt

    def output(self, number: int | str, level: int = 0) -> "Any":
        pin = self.machine.Pin
        return pin(number, pin.OUT, value=level)

    def input(self, number: int, pull_up: bool = True) -> "Any":
        pin = self.machine.Pin
        return pin(number, pin.IN, pin.PULL_UP if pull_up else None)

    def pwm(self, number: int, hz: int) -> "Any":
        pin = self.machine.Pin
        return self.machine.PWM(pin(number, pin.OUT, value=0), freq=hz, duty_u16=0)

    def adc(self, number: int) -> "Any":
        """Its read_u16 spans 0 to 3.3 V, or as near to that as an ESP32 comes."""
        adc, pin = self.machine.ADC, self.input(number, False)
        return adc(pin, atten=adc.ATTN_11DB) if self.esp32 else adc(pin)

    def i2c(self, sda: int, scl: int) -> "Any":
        bus = 0 if self.esp32 else sda // 2 % 2
        data, clock = self.input(sda), self.input(scl)
        timeout = _ESP32_I2C_TIMEOUT_US if self.esp32 else _I2C_TIMEOUT_US
        return self.machine.I2C(bus, sda=data, scl=clock, freq=400_000, timeout=timeout)

    def timer(self) -> "Any":
        # rp2 has only virtual timers, and older builds for the ESP32 only numbered ones.
        return self.machine.Timer(0 if self.esp32 else -1)

    def spare_timer(self) -> "Any":
        """Another timer, or None. The port is asked, since an unwired profile may be on any."""
        for number in _SPARE_TIMERS:
            try:
                return self.machine.Timer(number)
            except (AttributeError, ValueError):
                pass
        return None

    def on_edges(self, pin: "Any", handler: "Callable[[Any], None]") -> None:
        """`handler` must not allocate. Nor may it branch, which is where a Ctrl-C would be lost."""
        both = self.machine.Pin.IRQ_RISING | self.machine.Pin.IRQ_FALLING
        if self.esp32:
            pin.irq(handler, both)  # it has no hard interrupts
        else:
            pin.irq(handler, both, hard=True)

    def free_state_machines(self, count: int, pins: list[int]) -> list[int]:
        """The ids of so many PIO state machines for these pins, or none if PIO cannot serve."""
        try:
            self.rp2 = __import__("rp2")
            state_machine = self.rp2.StateMachine
        except (ImportError, AttributeError):
            return []
        if max(pins) >= PIO_PINS:
            return []
        free: list[int] = []
        while len(free) < count and self.next_state_machine < _STATE_MACHINES:
            try:
                state_machine(self.next_state_machine)
                free.append(self.next_state_machine)
            except ValueError:
                pass  # A Pico W's radio has it.
            self.next_state_machine += 1
        return free if len(free) == count else []

    def assemble(self, program: "Callable[[], None]", **options: object) -> "Any":
        """A PIO program. It is assembled once, so that its state machines share one copy."""
        if program not in self._programs:
            self._programs[program] = self.rp2.asm_pio(**options)(program)
        return self._programs[program]

    def lend_pio(self) -> None:
        """Let a program at the REPL have the room of ours. XRPLib needs a whole block."""
        for program in self._programs.values():
            for block in (0, 1):
                if program[_OFFSETS + block] >= 0:
                    self._lent.append((program[_OFFSETS + block], block, program))
                    self.rp2.PIO(block).remove_program(program)
        self._lent.sort(key=lambda each: each[0])  # A block is filled from its top.

    def take_pio_back(self) -> None:
        """If the room has been used, this raises OSError until the next soft reset."""
        while self._lent:
            offset, block, program = self._lent[-1]
            self.rp2.PIO(block).add_program(program)
            if program[_OFFSETS + block] != offset:
                self.rp2.PIO(block).remove_program(program)
                raise OSError(_ENOMEM)
            self._lent.pop()

    def high_time_us(self, pin: "Any", limit_us: int) -> int:
        """How long an input that is high stays so, up to `limit_us`."""
        length: int = self.machine.time_pulse_us(pin, 1, limit_us)
        return limit_us if length == -1 else max(length, 0)
