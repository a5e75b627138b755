"""A whole profile: the chip, the drive, the sensors and the link."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import Field, SerializeAsAny

from gridbot._profiles.drives import Drive, MotorDrive
from gridbot._profiles.fingerprint import fingerprint
from gridbot._profiles.microcontrollers import CHIPS
from gridbot._profiles.sensors import Battery, Bumper, Gyro, Line, Mine, Sensor, Servo, Sonar
from gridbot._profiles.table import BadKeyError, Table, Wire
from gridbot_core import versions
from gridbot_core.limits import MAX_DRIVEN_CELL_MM, MIN_UNITS_IN_CELL


class Travel(Table):
    """The room on each side of the start."""

    north: Annotated[int, Field(ge=10, le=99_999)]
    east: Annotated[int, Field(ge=10, le=99_999)]
    south: Annotated[int, Field(ge=0, le=99_999)] = 0
    west: Annotated[int, Field(ge=0, le=99_999)] = 0


class Body(Table):
    """`turning_circle_mm` is the diameter of the floor that the robot sweeps in a turn."""

    turning_circle_mm: Annotated[int, Field(ge=10, le=MAX_DRIVEN_CELL_MM)]


class Uart(Table):
    id: int
    tx: int
    rx: int
    baud: Annotated[int, Field(ge=9600, le=1_000_000)] = 115_200

    def wires(self) -> Iterator[Wire]:
        yield Wire("uart.tx", self.tx, "output", "RX of the serial module")
        yield Wire("uart.rx", self.rx, "input", "TX of the serial module")


class Profile(Table):
    """A validated description of one robot. `load_profile` makes them."""

    version: int = versions.PROFILE
    name: Annotated[str, Field(pattern=r"^[A-Za-z0-9_.+-]{1,24}$")]
    description: Annotated[str, Field(max_length=200)] = ""
    notes: Annotated[str, Field(max_length=2000)] = ""
    chip: str
    cell_mm: Annotated[int, Field(ge=1, le=MAX_DRIVEN_CELL_MM)] | None = None
    travel_mm: Travel | None = None
    led: int | Literal["LED"] | None = None
    led_active_low: bool = False
    button: int | Literal["BOOTSEL"] | None = None
    drive: SerializeAsAny[Drive]
    body: Body | None = None
    bumper: Bumper | None = None
    sonar: Sonar | None = None
    mine: Mine | None = None
    gyro: Gyro | None = None
    line: Line | None = None
    battery: Battery | None = None
    servo: Servo | None = None
    uart: Uart | None = None

    # A name that is taken from the file's is spelt in Latin letters. Stored calibrations are tied
    # to its plainer form, with "_" for each other letter.
    _fingerprint_name: str | None = None

    @property
    def wired(self) -> bool:
        """Has it motors? If not, its robot is simulated, and any chip can run it."""
        return isinstance(self.drive, MotorDrive)

    @property
    def processors(self) -> tuple[str, ...]:
        """The processors that its pin numbers are for, by MicroPython's names for them."""
        return CHIPS[self.chip].processors

    def for_board(self) -> dict[str, Any]:
        """The JSON that the firmware's Robot is built from."""
        unused = {"description", "notes"} | (set() if self.wired else {"cell_mm", "travel_mm"})
        data = self.model_dump(exclude=unused, exclude_none=True)
        if self.wired:
            data["motor_pins"] = [[w.pin, w.safe] for w in self.wires() if w.safe is not None]
            data["fingerprint"] = fingerprint(self._fingerprint_name or self.name, data["drive"])
        return data

    def sensors(self) -> dict[str, Sensor]:
        return {name: table for name, table in self if isinstance(table, Sensor)}

    def wires(self) -> Iterator[Wire]:
        for _, table in self:
            if isinstance(table, Table):
                yield from table.wires()
        if isinstance(self.button, int):
            yield Wire("button", self.button, "switch", "a button to ground")
        if isinstance(self.led, int):
            yield Wire("led", self.led, "output", "an LED")

    def check(self) -> None:
        if self.chip not in CHIPS:
            raise BadKeyError("chip", f"it must be one of {', '.join(CHIPS)}")
        chip = CHIPS[self.chip]
        self.drive.check()
        chip.check_wires(self.wires())
        self.drive.check_rates(chip)
        if self.uart:
            chip.check_uart(self.uart.id, self.uart.tx, self.uart.rx)
        if self.button == "BOOTSEL" and not chip.is_rp2:
            raise BadKeyError("button", f"the {chip.title} has no BOOTSEL button. Give a pin")
        for sensor in self.sensors().values():
            sensor.check_robot(chip, self.drive)
        if self.wired:
            self._check_cell()

    def _check_cell(self) -> None:
        if self.cell_mm is None:
            raise BadKeyError("cell_mm", "it is missing, and a drive with motors needs it")
        smallest = MIN_UNITS_IN_CELL * self.drive.resolution_mm()
        if self.cell_mm < smallest:
            raise BadKeyError("cell_mm", f"this drive needs cells of {smallest:.1f} mm or more")
        if self.travel_mm and self.cell_mm > max(self.travel_mm.north, self.travel_mm.east):
            raise BadKeyError("cell_mm", "one cell is longer than travel_mm allows")
