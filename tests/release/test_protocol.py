"""Protocol 1 across versions, on real MicroPython, in both directions."""

import shutil

import pytest
import serial
from release import uses
from release.boards import pico_setup, recorded, released_image, released_profile, users_data
from release.released_host import ReleasedHost

from support.micropython_image import firmware_image, write_image

CONVERSATIONS = recorded("conversations")
each_use = pytest.mark.parametrize("use", uses.USES, ids=lambda use: use.__name__)


def as_the_release_reads_it(request, reply, expected):
    """The released host ignores further words in two replies, and in no other."""
    if reply and request.startswith("hello"):
        assert len(reply.split()) >= 4
        return " ".join(reply.split()[:2])  # the version and the boot id follow
    if reply and request == "about" and set(reply.split()) >= set(expected.split()):
        return expected
    return reply


@each_use
def test_todays_firmware_answers_the_released_host_as_the_release_did(make_board, tmp_path, use):
    image = shutil.copy(firmware_image(released_profile(uses.USES[use])), tmp_path)
    board = make_board(image=write_image(image, users_data()), setup=pico_setup(tmp_path))
    with serial.Serial(board.port, timeout=0.5) as port:
        host = ReleasedHost(port)
        for place, (request, expected) in enumerate(CONVERSATIONS[f"{use.__name__} said"]):
            reply = as_the_release_reads_it(request, host.replay(request, expected), expected)
            assert (place, request, reply) == (place, request, expected)


@each_use
def test_todays_host_gets_the_same_results_from_the_released_firmware(make_board, tmp_path, use):
    board = make_board(image=released_image(tmp_path, uses.USES[use]), setup=pico_setup(tmp_path))
    released = CONVERSATIONS[f"{use.__name__} returned"]
    for found, expected in zip(uses.results(use, board.port), released, strict=True):
        assert uses.holds_all_of(found, expected), f"{found}\nwas\n{expected}"
