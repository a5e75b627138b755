"""The one codec, and the manual's tables of the messages that are declared for it."""

import pytest

from gridbot_core.protocol.messages import Status
from support.message_table import MESSAGES, PAGE, page_with_table
from support.micropython import run_micropython

SAMPLES = [
    ("About", "profile=xrp simulated=0 estimated=1 cell=150 travel=1,2,3,4 button=1 trouble=cell"),
    ("About", "profile=pico simulated=1 estimated=0 cell=0 travel= button=0 trouble="),
    ("CalibrationInfo", "missing 1000000 1000000 1000000 0.0 10 300 felt=-351.250"),
    (
        "CalibrationInfo",
        "applied 990000 990000 990000 5.0 1 2 motion=spin mm=5 tested=500000,600000,700000",
    ),
    ("ChipMoved", "0"),
    ("ChipMoved", "over"),
    ("Greeting", "2 1.2.0 b007 supports=scripts,wifi"),
    ("GyroCalibration", "1003000"),
    ("HideChips", "4"),
    ("HideChips", "4 1 3 2 3"),
    ("LineCalibration", "19 40,-8,5,80 40,8,6,81"),
    ("LogHead", "boat 037f1f96 0 stopped 1 -2 1 3 2 0 fault lifted seen=1 mv=5200"),
    ("MotionRequest", "straight 1000"),
    ("MotionResult", "done 5 -5 20 20"),
    ("NewRun", "free -1 0 0 x"),
    ("NewRun", "boat 2 100000 150 037f1f96 size=6,5 lines=1 forced=1"),
    ("NewScales", "500000 2000000 1000001"),
    ("RunCreated", "3 250000"),
    ("RunInfo", "boat 037f1f96 12 250000"),
    ("Senses", "N waiting obstacles=0 body=0 parts=sonar,mine"),
    ("SensorReport", "battery gyro troubles=battery-off mv=0"),
    ("SensorValues", "counts=5,-7 gyro=-120 range=310 floor=40,90 bumpers=0,1 mine=0"),
    ("Status", "1 running -3 4 0 7 1 31"),
    ("Status", "1 hit 3 0 1 6 1 0 500000 2 warning=gyro-missing"),
    ("WifiStatus", "ada joining - 2"),
]


def test_the_manual_shows_each_message_as_it_is_declared():
    remedy = "Run: python tests/support/message_table.py"
    assert PAGE.read_text(encoding="utf-8") == page_with_table(), remedy


def test_every_message_is_written_as_it_was_read_on_both_interpreters():
    assert {name for name, _ in SAMPLES} == set(MESSAGES)
    texts = [text for _, text in SAMPLES]
    assert [MESSAGES[name].decode(text.split()).encode() for name, text in SAMPLES] == texts
    script = "".join(
        f"from {MESSAGES[name].__module__} import {name}\n"
        f"print({name}.decode({text.split()}).encode())\n"
        for name, text in SAMPLES
    )
    assert run_micropython(script).splitlines() == texts


def test_fields_have_their_values_or_their_defaults():
    status = Status.decode(["1", "stopped", "-3", "4", "1", "7", "2", "0", "host", "seen=1"])
    assert (status.cell, status.on_cell, status.detail, status.warning) == (
        (-3, 4),
        True,
        ["host"],
        "",
    )
    assert Status(0, "idle").encode() == "0 idle 0 0 0 0 0 0"
    assert Status(0, "idle", steps=2).replace(seen=True).encode() == "0 idle 0 0 0 2 0 0 seen=1"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("NewRun", "boat 1 0 0"),
        ("NewRun", "boat 1 0 0 x more"),
        ("NewRun", "boat 1 0 0 x colour=red"),
        ("NewRun", "boat -2 0 0 x"),
        ("NewRun", "boat 1 0 0 x lines=2"),
        ("NewRun", "boat 1 0 0 x size=1,2,3"),
        ("NewRun", "boat 1 0 0 " + "x" * 17),
        ("Senses", "N no body=0"),
        ("Status", "1 running"),
        ("NewScales", "499999 1000000 1000000"),
        ("ChipMoved", "2"),
    ],
)
def test_words_that_do_not_fit_are_refused(name, text):
    with pytest.raises(ValueError):
        MESSAGES[name].decode(text.split())
