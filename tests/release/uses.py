"""Reading back what a release stored on a board."""

import dataclasses

import gridbot


def stored_data(port):
    with gridbot.connect(port) as board:
        info, robot = (
            dataclasses.replace(board.info, version="", boot_id=""),
            gridbot.Calibrator(board),
        )
        calibration = robot.state, robot.scales, robot.length, robot.alone_mm
        return _as_json([info, board.log(), calibration, (robot.wheeled, robot.sights)])


def holds_all_of(found, released):
    """Is `found` the same as `released`, but for fields that have been added since?"""
    if isinstance(released, dict) and isinstance(found, dict):
        return all(key in found and holds_all_of(found[key], released[key]) for key in released)
    if isinstance(released, list) and isinstance(found, list):
        return len(found) == len(released) and all(map(holds_all_of, found, released))
    return found == released


def _as_json(value):
    if dataclasses.is_dataclass(value):
        # The wording of a reason is free to change.
        names = [field.name for field in dataclasses.fields(value) if field.name != "reason"]
        return {name: _as_json(getattr(value, name)) for name in names}
    if isinstance(value, tuple | list):
        return [_as_json(item) for item in value]
    return value
