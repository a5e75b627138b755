"""Keeping objects away from the end of the heap, which an rp2's stack can run into.

The stack grows down toward the heap. MicroPython refuses a call 256 bytes before they meet, but
raising that error, with an interrupt on top, takes twice as much.
"""

import gc

MARGIN_BYTES = 768
_RAM = 0x20000000
_PIECE_BYTES = 4096


def reserve(machine_name: str) -> object:
    """An object that fills the end of the heap. The caller must keep it, and never read it."""
    if "RP2" not in machine_name or id(_tuple_of(_PIECE_BYTES)) < _RAM:  # or the heap is in PSRAM
        return None
    begin = (0x2007F000 if "RP2350" in machine_name else 0x20040000) - MARGIN_BYTES
    gc.collect()
    gc.disable()
    try:
        # An object goes into the first gap that it fits, so all that comes before is used up.
        reached = _RAM
        while True:
            size = min(begin - reached, _PIECE_BYTES) if reached < begin else MARGIN_BYTES
            piece = _tuple_of(size)
            if not _RAM <= id(piece) < begin:
                return piece
            reached = max(reached, id(piece) + size)
    except MemoryError:
        return None  # The board's boot.py has left something there.
    finally:
        gc.enable()
        gc.collect()


def _tuple_of(size: int) -> object:
    """Unlike a bytearray, it is all in one place."""
    return (None,) * (size // 4 - 2)
