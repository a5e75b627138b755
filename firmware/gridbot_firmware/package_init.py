# The fixed gridbot/__init__.py of a board. It makes `import gridbot` give the robot's API.
import sys

import micropython

try:
    with open("/lib/gridbot_slot.txt") as _pointer:
        _slot = "/" + _pointer.read().strip()
    if _slot not in sys.path:  # Every import runs this file.
        sys.path.insert(0, _slot)
except OSError:
    pass  # without a slot, the copy in lib is used

from gridbot_firmware.package import fill_module
from gridbot_firmware.start import new_package

micropython.schedule(fill_module(globals(), new_package()), None)
