"""How boldly a robot follows a line, which depends on how well it knows its own heading.

The figures were found by trial, on the robots of benchmarks/floors.py. Angles are in radians.
"""

_NO_LIMIT = 1e9


class ByEncoders:
    """For wheels that count their turns, and for steppers."""

    # After a turn it aims at the tape's edge, but only so far: to so many millimetres from the
    # tape's middle, and by so much for each millimetre that the sensor is ahead. With sensors
    # close to its axle, a robot overshoots from a steep angle.
    aim_mm = _NO_LIMIT
    aim_per_mm = 0.005
    most_heading = 0.3
    heading_cells = 0.7  # the travel over which an error in heading is put right
    blames_place = False  # for being too far over the tape after a turn, and not the heading
    # How far the search for the edge may take the sensor from its course, in cells, before and
    # after it has first found it. Any further, and a crossing could pass for the line.
    most_strayed = (0.45, 0.35)
    most_corrected = _NO_LIMIT  # the sum of the corrections to the heading, over a few cells
    # Nothing else tells that the wheels turned in the air. So in a turn the sensors may sweep only
    # so many widths of tape while they are dark: over what should be bare floor, and in all.
    most_dark_sweep = (0.7, 1.8)
    most_dark_cells = 0.6  # at full speed, which is about half a second


class ByGyro(ByEncoders):
    """Its turns are true, so it believes the gyro sooner than the floor."""

    heading_cells = 1.0
    blames_place = True
    most_strayed = (0.35, 0.35)
    most_corrected = 0.28
    most_dark_sweep = (_NO_LIMIT, _NO_LIMIT)


class ByTime(ByEncoders):
    """Its turns are rough and it steers late, so it often stands and drives well off the edge."""

    aim_mm = 12
    aim_per_mm = 0.02
    most_heading = 0.5
    blames_place = True
    most_strayed = (0.7, 0.5)
    most_dark_sweep = (_NO_LIMIT, _NO_LIMIT)
    most_dark_cells = _NO_LIMIT


class ByTimeAndGyro(ByGyro):
    most_dark_cells = _NO_LIMIT


def choose(has_gyro: bool, timed: bool) -> "type[ByEncoders]":
    if has_gyro:
        return ByTimeAndGyro if timed else ByGyro
    return ByTime if timed else ByEncoders
