"""Each release's documented names, commands, flags, exit codes and JSON keys still stand."""

from release import interface
from release.boards import each_later_release, each_release, pico_setup, recorded, upgraded_image
from release.later import interface as later_interface


def broken_parameters(released, found):
    """Those that a call written for the release would get wrong.

    A default may become None, which is how a function comes to work out the value itself.
    """
    changed = [
        name
        for name, facts in released.items()
        if name not in found
        or facts["place"] not in (None, found[name]["place"])
        or ("default" in facts and found[name].get("default") not in (facts["default"], "None"))
    ]
    return changed + [name for name in found.keys() - released if "default" not in found[name]]


@each_release
def test_every_name_and_parameter_of_the_api(release):
    assert_api_stands(recorded("api", release), later_interface.describe_api())


@each_later_release
def test_every_name_and_parameter_that_a_script_has_on_a_board(release):
    assert_api_stands(recorded("board_api", release), later_interface.describe_board_api())


def assert_api_stands(released, found):
    assert sorted(released.keys() - found) == []
    broken = {
        name: broken_parameters(parameters, found[name] or {})
        for name, parameters in released.items()
        if parameters is not None
    }
    assert {name: broken[name] for name in broken if broken[name]} == {}


def still_takes(released, found):
    return (
        found["required"] <= released["required"]
        and found["values"] in (released["values"], -1)
        and (not found["choices"] or set(released["choices"] or [None]) <= set(found["choices"]))
        and found.get("flag") == released.get("flag")
        and found.get("repeats", False) >= released.get("repeats", False)
    )


@each_release
def test_every_command_flag_and_argument(release):
    released, found = recorded("options", release), interface.describe_options()
    assert sorted(released.keys() - found) == []
    assert [
        name for name, old in released.items() if old and not still_takes(old, found[name])
    ] == []
    newly_required = [
        name
        for name in found.keys() - released
        if found[name].get("required") and name.split(" -")[0].split(" argument")[0] in released
    ]
    assert newly_required == []


def test_exit_codes_and_json_keys(make_board, tmp_path, monkeypatch):
    board = make_board(image=upgraded_image(tmp_path), setup=pico_setup(tmp_path))
    (tmp_path / "class").mkdir()
    monkeypatch.chdir(tmp_path / "class")
    released = recorded("commands")
    outcomes = interface.run_command_lines(board.port, [each["line"] for each in released])
    assert_outcomes_stand(released, outcomes)


@each_later_release
def test_exit_codes_and_json_keys_of_later_commands(release, tmp_path):
    released = recorded("commands", release)
    outcomes = later_interface.run_command_lines(tmp_path, [each["line"] for each in released])
    assert_outcomes_stand(released, outcomes)
    headings = recorded("headings", release)
    assert later_interface.csv_headings(tmp_path)[: len(headings)] == headings


@each_later_release
def test_a_link_to_an_exercise_keeps_its_names(release):
    assert sorted(set(recorded("links", release)) - set(later_interface.names_in_links())) == []


def assert_outcomes_stand(recorded_outcomes, outcomes):
    broken = {}
    for released, found in zip(recorded_outcomes, outcomes, strict=True):
        lost = sorted(set(released["keys"]) - set(found["keys"]))
        if found["exit"] != released["exit"]:
            lost.append(f"exit {released['exit']} has become {found['exit']}")
        if lost:
            broken[released["line"]] = lost
    assert broken == {}
