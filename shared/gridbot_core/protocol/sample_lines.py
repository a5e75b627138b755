"""A sample of a moving robot, as a board keeps it and sends it. Only a robot with motors has one.

A sample is the packed fields below. Its line is MARK, six bits of the sample to a character, and
two characters of the sum of those digits. That fits one USB packet, and is made with no garbage.
The sample that a fault ends with has the fault's name after that.
"""

# Time in ms, the run's number, the cell's size in mm.
HEAD = "<IBH"
# East and north in 0.1 mm. The heading in 65536ths of a turn. The errors along and aside in
# 0.1 mm, and of the heading in 512ths of a radian. The count of corrections.
POSE, POSE_AT = "<iiHHHBB", 7
# For each of two motors: the target and the speed in mm/s, and the duty in percent.
MOTOR, MOTORS_AT, MOTOR_BYTES = "<HHb", 23, 5
# The gyro in 65536ths of a radian in 10 ms, the range in mm, and the battery in mV.
SENSORS, SENSORS_AT = "<hHH", 33
FLOOR_AT = 39  # a byte for each floor sensor
SAMPLE_BYTES = 45

# What a field holds that the robot cannot measure.
NO_BYTE = 255
NO_WORD = 65535
NO_RATE = -32768

MARK = b"%"
LINE_BYTES = 64
FIRST_DIGIT = 63  # From here on no character is one of a frame's marks, or of a prompt.


def new_line() -> bytearray:
    return bytearray(MARK + bytes(LINE_BYTES - 2) + b"\n")


def encode_into(line: bytearray, samples: bytearray, start: int) -> None:
    """Make `line` that of the sample at this place."""
    to, total = 1, 0
    while to < LINE_BYTES - 3:
        a, b, c = samples[start], samples[start + 1], samples[start + 2]
        tops = a >> 6 | b >> 6 << 2 | c >> 6 << 4
        a, b, c = a & 63, b & 63, c & 63
        line[to], line[to + 1] = FIRST_DIGIT + a, FIRST_DIGIT + b
        line[to + 2], line[to + 3] = FIRST_DIGIT + c, FIRST_DIGIT + tops
        total += a + b + c + tops  # `sum` would leave garbage
        start += 3
        to += 4
    line[to], line[to + 1] = FIRST_DIGIT + (total & 63), FIRST_DIGIT + (total >> 6)
