"""The limits that the host and the board both enforce."""

MAX_NUMBER = 999_999_999  # in a request; still a small int on a 32-bit board
MAX_RADARS = 200
MAX_MINES = 200
MAX_WORLD_SIDE = 64  # cells
MAX_SCRIPT_BYTES = 16_000
MAX_SCRIPT_NAME = 57  # bytes, which fit in one request
LOGGED_OUTPUT_BYTES = 3000  # a stored script's log has this much of the end of what it printed

MAX_CELL_MM = 10_000  # in a request
MAX_DRIVEN_CELL_MM = 2000  # for a drive with motors
CLEARANCE_MM = 40  # by which a cell among walls must be larger than the robot's turning circle
MIN_UNITS_IN_CELL = 10  # motor steps, or encoder counts
PIO_PINS = 32  # an RP2350B has more, which a PIO block reaches only by giving up the first 16

# What a calibration may multiply a distance by.
MIN_SCALE = 0.5
MAX_SCALE = 2.0

MAX_FLOOR_SENSORS = 6
MAX_FLOOR_READING = 99  # a floor sensor's reading, whatever its kind

MAX_RANGE_MM = 4000  # of a sonar
MAX_SERVO_ANGLE = 180
SERVO_HZ = 50
