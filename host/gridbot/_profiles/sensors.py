"""The table of each sensor, and the servo's. Each is named as its module in drivers/ is."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from gridbot._profiles.drives import Dc, Drive, MotorDrive
from gridbot._profiles.microcontrollers import Chip
from gridbot._profiles.table import BadKeyError, Role, Table, Wire
from gridbot_core.limits import MAX_FLOOR_SENSORS, SERVO_HZ


class Sensor(Table):
    # Shipped profiles gained some sensors after users had extended them. Such a table is left
    # out of a user's profile that it does not fit.
    gives_way: ClassVar[bool] = False

    def check_robot(self, chip: Chip, drive: Drive) -> None:
        """Raise BadKeyError if it cannot work on this robot."""


class Bumper(Sensor):
    pins: Annotated[list[int], Field(min_length=1, max_length=4)]
    emitter: int | None = None  # with one, the bumpers are the 3pi+'s timed infrared sensors

    def wires(self) -> Iterator[Wire]:
        kind = "a bumper switch to ground" if self.emitter is None else "an infrared bump sensor"
        for pin in self.pins:
            yield Wire("bumper.pins", pin, "switch", kind)
        if self.emitter is not None:
            yield Wire("bumper.emitter", self.emitter, "output", "the bump sensors' emitter")

    def check_robot(self, chip: Chip, drive: Drive) -> None:
        if not isinstance(drive, MotorDrive):
            raise BadKeyError("bumper", "a bumper needs a drive with motors")


class Sonar(Sensor):
    trigger: int
    echo: int

    def wires(self) -> Iterator[Wire]:
        yield Wire("sonar.trigger", self.trigger, "output", "TRIG of the HC-SR04")
        yield Wire("sonar.echo", self.echo, "input", "ECHO of the HC-SR04, at 3.3 V at most")

    def check_robot(self, chip: Chip, drive: Drive) -> None:
        if not drive.faces_forward:
            raise BadKeyError("sonar", "a sonar needs a wheeled robot, which faces where it goes")


class Mine(Sensor):
    pin: int
    active_high: bool = False

    def wires(self) -> Iterator[Wire]:
        if self.active_high:
            yield Wire("mine.pin", self.pin, "input", "a mine sensor, high on a mine")
        else:
            yield Wire("mine.pin", self.pin, "switch", "a mine sensor, low on a mine")


class Gyro(Sensor):
    gives_way = True

    kind: Literal["lsm6dso", "mpu6050"]
    sda: int
    scl: int
    address: Annotated[int, Field(ge=0x08, le=0x77)] | None = None
    reverse: bool = False  # the chip faces the floor
    ignore_jolts: bool = False  # an LSM6DSO's accelerometer is not used

    def wires(self) -> Iterator[Wire]:
        name = "LSM6DSO" if self.kind == "lsm6dso" else "MPU-6050"
        yield Wire("gyro.sda", self.sda, "output", f"SDA of the {name}")
        yield Wire("gyro.scl", self.scl, "output", f"SCL of the {name}")

    def check_robot(self, chip: Chip, drive: Drive) -> None:
        if not drive.faces_forward:
            raise BadKeyError("gyro", "a gyro needs a wheeled robot")
        chip.check_i2c("gyro", self.sda, self.scl)


class Line(Sensor):
    gives_way = True

    kind: Literal["analog", "timed", "digital"]
    pins: Annotated[list[int], Field(min_length=1, max_length=MAX_FLOOR_SENSORS)]  # from the left
    emitter: int | None = None
    mine: bool = False  # on a bare floor, a dark patch is a mine

    def wires(self) -> Iterator[Wire]:
        roles: dict[str, Role] = {"analog": "analog", "timed": "output", "digital": "input"}
        for number, pin in enumerate(self.pins, 1):
            yield Wire("line.pins", pin, roles[self.kind], f"floor sensor {number} from the left")
        if self.emitter is not None:
            yield Wire("line.emitter", self.emitter, "emitter", "the floor sensors' emitter")

    def check_robot(self, chip: Chip, drive: Drive) -> None:
        if not drive.faces_forward:
            raise BadKeyError("line", "floor sensors need a wheeled robot")
        if len(self.pins) < 2 and not self.mine:
            raise BadKeyError(
                "line.pins",
                "following lines needs two sensors. A single sensor can find mines, with mine ="
                " true",
            )


class Battery(Sensor):
    gives_way = True

    pin: int
    divider: Annotated[float, Field(ge=1, le=100)]  # the battery's voltage over the pin's
    flat_v: Annotated[float, Field(ge=1, le=60)]
    shares_usb: bool = False  # the USB cable feeds the motors, and so the pin, too

    def wires(self) -> Iterator[Wire]:
        yield Wire("battery.pin", self.pin, "battery", "the motors' battery, through a divider")

    def check_robot(self, chip: Chip, drive: Drive) -> None:
        if not isinstance(drive, MotorDrive):
            raise BadKeyError("battery", "only a drive with motors has a battery to measure")
        if self.flat_v / self.divider >= 3:
            raise BadKeyError("battery.divider", "the pin would get over 3 V from a flat battery")
        if self.shares_usb and not chip.is_rp2:
            raise BadKeyError("battery.shares_usb", f"the {chip.title} cannot sense its cable")


class Servo(Sensor):
    gives_way = True

    pin: int
    # The pulses for 0 and 180 degrees. The first may be the longer, which turns it the other way.
    min_us: Annotated[int, Field(ge=400, le=2600)] = 550
    max_us: Annotated[int, Field(ge=400, le=2600)] = 2400

    def wires(self) -> Iterator[Wire]:
        yield Wire("servo.pin", self.pin, "pwm", "the servo's signal")

    def check_robot(self, chip: Chip, drive: Drive) -> None:
        if isinstance(drive, Dc) and drive.pwm_hz != SERVO_HZ:
            for wire in drive.wires():
                if wire.role == "pwm" and chip.share_frequency(self.pin, wire.pin):
                    cause = f"it would have to pulse as often as {wire.key}. Use another pin"
                    raise BadKeyError("servo.pin", cause)
