"""The whole numbers in which a pass of the loop reckons, since every float takes heap.

Lengths are in micrometres, times in milliseconds and speeds in micrometres a second, unless a name
says otherwise. Factors, and angles in radians, are in parts of ONE. Angles are clockwise.
From 2**30 up a whole number takes heap too, but it is still right.
"""

ONE = 65536
QUARTER_TURN = 102944


def scaled(value: int, factor: int) -> int:
    """The nearest to value * factor / ONE, without ever forming that product."""
    high, low = value >> 8, value & 255
    middle = high * (factor & 255) + low * (factor >> 8) + (low * (factor & 255) >> 8)
    return high * (factor >> 8) + (middle + 128 >> 8)


def within(value: int, most: int) -> int:
    # On a board, `min` and `max` take twice as long.
    if -most <= value <= most:
        return value
    return most if value > 0 else -most


def ratio(part: int, whole: int) -> int:
    """part * ONE // whole, by long division."""
    rest = part % whole << 8
    return (part // whole << 16) + (rest // whole << 8) + (rest % whole << 8) // whole


def root(square: int) -> int:
    """The square root, rounded down, by Newton's method."""
    if square <= 0:
        return 0
    guess = square // 512 + 128
    while (better := (guess + square // guess) // 2) < guess:
        guess = better
    return guess
