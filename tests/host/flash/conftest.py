import pytest

from gridbot import load_profile
from support.flashing import compiled_once, usb  # noqa: F401 - fixtures for every test here
from support.micropython_image import firmware_image, write_image


@pytest.fixture
def board_with(make_board, tmp_path):
    """A board with `files`, on top of the firmware with the profile `flashed`."""

    def board_with(files=(), flashed="pico", **options):
        image = tmp_path / "image"
        if flashed:
            image.write_bytes(firmware_image(load_profile(flashed).for_board()).read_bytes())
        return make_board(image=write_image(image, dict(files)), **options)

    return board_with
