"""The reply to `sensors`, which a host asks for before a run."""

from gridbot_core.protocol.codec import NUMBER, WORD, WORDS, Message, field, listed, message


@message
class SensorReport(Message):
    names: list[str] = field(WORDS, rest=True)  # of the profile's sensors
    troubles: list[str] = field(listed(WORD), default=[], named="troubles")  # words of `faults`
    battery_mv: int | None = field(NUMBER, default=None, named="mv")
