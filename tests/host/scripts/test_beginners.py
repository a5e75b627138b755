"""A beginner's program drives the same track wherever it runs, or is refused before it moves."""

import shutil

import pytest

from support.beginners import PROGRAMS, TRACING
from support.micropython import HEAP_FOR_SOURCE
from support.micropython_image import firmware_image, write_image

IN_EVERY_RUN = {"recursive_explorer", "helpers_and_a_route_file", "search_with_the_library"}


@pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=() if n in IN_EVERY_RUN else pytest.mark.thorough) for n in PROGRAMS],
)
def test_the_tracks_agree_or_nothing_moved(name, make_board, tmp_path):
    image = write_image(shutil.copy(firmware_image(), tmp_path), TRACING)
    real, program = make_board(image=image, heap=HEAP_FOR_SOURCE), PROGRAMS[name]

    def said():
        data, real.output[:] = bytes(real.output), b""
        return data

    simulated = program.simulate(tmp_path)
    assert program.run(tmp_path, real.port, said, on_board=False) == simulated
    program.assert_it_meets_its_fate(tmp_path, real.port, said, simulated)
