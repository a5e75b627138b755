"""For `mpremote run`, before mip: that would fill a small flash, and leave half a firmware."""

import os

NEEDED_KB = 940

block_bytes, _, blocks, free_blocks = os.statvfs("/")[:4]
try:
    os.stat("/lib/gridbot_firmware")
    room_kb = blocks * block_bytes // 1024  # It takes the place of the copy that is there.
except OSError:
    room_kb = free_blocks * block_bytes // 1024
if room_kb < NEEDED_KB:
    raise OSError(
        f"gridbot's source takes {NEEDED_KB} KB, and this board has room for {room_kb}."
        " Nothing was installed. Use `host flash`, which needs a fifth of that."
    )
