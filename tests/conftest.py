import os
import signal
import tempfile
from contextlib import ExitStack

import pytest
from hypothesis import settings

from support.cable import Cable
from support.micropython_board import MicroPythonBoard
from support.micropython_image import firmware_image

# A shell starts a background job with Ctrl-C ignored, and the tests' children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
if os.name == "posix":
    signal.signal(signal.SIGQUIT, signal.SIG_DFL)  # likewise
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # and nohup ignores this one

# No test, nor any command that it starts, may see the user's own robots or send a broadcast.
_CONFIG = tempfile.TemporaryDirectory(prefix="gridbot-config-")
os.environ |= {"GRIDBOT_CONFIG": _CONFIG.name, "GRIDBOT_WIFI_SEARCH": "127.0.0.1"}
os.environ["GRIDBOT_CACHE"] = os.path.join(_CONFIG.name, "cache")
os.environ.pop("GRIDBOT_WIFI_PASSWORD", None)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

collect_ignore = ["windows"]  # `dev.py windows` runs these, since they need Wine


@pytest.fixture
def make_board(tmp_path_factory):
    """Starts supervised MicroPython boards, which end with the test. See MicroPythonBoard."""
    with ExitStack() as boards:
        yield lambda **options: boards.enter_context(
            MicroPythonBoard(tmp_path_factory.mktemp("board"), **options)
        )


@pytest.fixture
def real_board(make_board):
    """Real MicroPython with the firmware running, at `real_board.port`."""
    return make_board(image=firmware_image())


@pytest.fixture
def cable(tmp_path):
    """The host code and the firmware at the two ends of a cable, in simulated time."""
    return Cable(tmp_path / "flash")
