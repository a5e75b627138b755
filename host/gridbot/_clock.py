"""The PC's clock, for the transports and for a simulated board."""

import time


def monotonic_ms() -> int:
    return time.monotonic_ns() // 1_000_000
