"""The reply to `sensors`, which a host asks for before a run."""

from gridbot_core.protocol.codec import NUMBER, WORD, WORDS, Message, field, listed, message


@message
class SensorReport(Message):
    """Which of `battery`, `gyro` and `line` the robot has, and what is wrong with them."""

    names: list[str] = field(WORDS, rest=True)
    troubles: list[str] = field(listed(WORD), default=[], named="troubles")
    battery_mv: int | None = field(NUMBER, default=None, named="mv")
