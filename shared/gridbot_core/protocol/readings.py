"""The reply to `readings`: what the sensors of a robot that stands say now."""

from gridbot_core.protocol.codec import FLAG, NUMBER, Message, field, listed, message

NO_ECHO = -1


@message
class SensorValues(Message):
    """What a standing robot's sensors read."""

    counts: list[int] = field(listed(NUMBER), default=[], named="counts")  # of its encoders
    turn_rate: int | None = field(NUMBER, default=None, named="gyro")  # as in a sample
    range_mm: int | None = field(NUMBER, default=None, named="range")
    floor: list[int] = field(listed(NUMBER), default=[], named="floor")
    bumpers: list[bool] = field(listed(FLAG), default=[], named="bumpers")
    on_mine: bool | None = field(FLAG, default=None, named="mine")
    button: bool | None = field(FLAG, default=None, named="button")
    battery_mv: int | None = field(NUMBER, default=None, named="mv")
    gyro_missing: bool = field(FLAG, default=False, named="gyro-missing")
