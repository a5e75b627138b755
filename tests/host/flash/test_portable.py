"""The installer needs only a transport and bytecode, so that a browser can run it."""

import pickle
import subprocess
import sys

from support.flashing import info
from support.micropython_image import firmware_files

WITH_NO_PC_LIBRARY = """
import os, pickle, select, sys
for name in ("serial", "mpremote", "mpy_cross", "psutil", "click"):
    sys.modules[name] = None
def forbid(event, _):
    assert event not in ("subprocess.Popen", "_thread.start_new_thread"), event
sys.addaudithook(forbid)
import gridbot
from gridbot._flash.install import Installer

class Terminal:
    def __init__(self): self.fd = os.open(sys.argv[1], os.O_RDWR | os.O_NOCTTY)
    def read(self):
        return os.read(self.fd, 4096) if select.select([self.fd], [], [], 0.01)[0] else b""
    def write(self, data): os.write(self.fd, data)
    def close(self): os.close(self.fd)

bytecode = pickle.load(sys.stdin.buffer)
print(Installer(Terminal, lambda *_: bytecode).install(gridbot.load_profile("esp32")).compiled)
"""


def test_it_flashes_with_no_pyserial_mpremote_mpy_cross_threads_or_subprocess(make_board):
    board = make_board()
    done = subprocess.run(
        [sys.executable, "-c", WITH_NO_PC_LIBRARY, board.port],
        input=pickle.dumps(firmware_files(compiled=True)),
        capture_output=True,
        timeout=60,
        check=False,
    )
    assert done.stdout.strip() == b"True", done.stderr.decode()
    assert info(board.port).profile == "esp32"
