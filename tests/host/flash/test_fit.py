"""Which profile fits which board, by what the board says of itself."""

import json

import pytest

from gridbot import InputError, load_profile
from gridbot._flash.fit import profile_for
from gridbot._flash.target import Target, processor_in
from support.flashing import posing_as, refusal

XRP = "SparkFun XRP Controller with RP2350"
BETA = "SparkFun XRP Controller (Beta) with RP2040"
POLOLU = "Pololu 3pi+ 2040 Robot with RP2040"
PICO_W = "Raspberry Pi Pico W with RP2040"
PICO_2 = "Raspberry Pi Pico2 with RP2350"
WEACT = "WeAct Studio RP2350B Core with RP2350"


def choose(machine, wanted=None, stored=None):
    """The name of the profile that the board gets, and what the user is told."""
    said = []
    target = Target(machine, processor_in(machine), 6, 0, (1, 27, 0), machine in (XRP, WEACT))
    stored = stored and json.dumps(load_profile(stored).for_board()).encode()
    profile = profile_for(target, wanted and load_profile(wanted), stored, said.append)
    return profile["name"], " ".join(said)


@pytest.mark.parametrize(
    ("machine", "profile"),
    [
        *((XRP, "xrp"), (BETA, "xrp-beta"), (POLOLU, "3pi-2040"), (PICO_W, "xrp-beta")),
        *((PICO_2, "xrp-beta"), (PICO_2, "gantry"), (BETA, "hbridge"), (WEACT, "xrp")),
    ],
)
def test_a_profile_that_fits_is_taken_or_kept_without_a_word(machine, profile):
    assert choose(machine, profile) == choose(machine, stored=profile) == (profile, "")


@pytest.mark.parametrize("how", ["wanted", "stored"])
@pytest.mark.parametrize(
    ("machine", "profile", "words"),
    [
        (XRP, "xrp-beta", "another robot's pins.*Its own profile is xrp\\."),
        (XRP, "hbridge", "pins of the Pico.*Its own profile is xrp\\."),
        (BETA, "xrp", "Its own profile is xrp-beta"),
        (BETA, "3pi-2040", "Its own profile is xrp-beta"),
        (POLOLU, "xrp-beta", "Its own profile is 3pi-2040"),
        (PICO_2, "xrp", "pins of the RP2350B.*Pico2"),
    ],
)
def test_motors_on_another_boards_pins_are_refused(machine, profile, words, how):
    with pytest.raises(InputError, match=words):
        choose(machine, **{how: profile})


@pytest.mark.parametrize("stored", [None, "pico"])
@pytest.mark.parametrize(
    ("machine", "own"), [(XRP, "xrp"), (BETA, "xrp-beta"), (POLOLU, "3pi-2040")]
)
def test_a_robot_that_would_only_be_simulated_is_told_its_profile(machine, own, stored):
    name, said = choose(machine, stored=stored)
    assert name == "pico" and f"install profile {own}." in said


@pytest.mark.parametrize(("pin", "owner"), [(47, "PSRAM"), (26, "radio")])
def test_the_pins_that_an_xrp_needs_itself_are_refused_there_alone(tmp_path, pin, owner):
    (path := tmp_path / "mine.toml").write_text(f'extends = "xrp"\nled = {pin}')
    with pytest.raises(InputError, match=f"led on pin {pin}, .* its {owner}"):
        choose(XRP, path)
    assert choose(WEACT, path) == ("mine", "")


THIRTY_PINS = """
class Pin(machine.Pin):
    def __init__(self, number, *settings, **named):
        if number not in range(30): raise ValueError("invalid pin")
        super().__init__(number, *settings, **named)
machine.Pin = Pin
"""


def test_the_board_is_asked_how_many_pins_it_has(make_board):
    board = make_board(setup=THIRTY_PINS + posing_as(PICO_2))
    assert "pins of the RP2350B" in refusal(board.port, InputError, board="xrp")
