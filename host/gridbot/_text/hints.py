"""Every sentence that names a command or a flag in the library's messages about a board.

They are kept together so that the page, which has buttons instead, can replace each one whole.
"""

# The firmware and the profile
FLASH = "Run `host flash` to install the current firmware."
GET_MICROPYTHON = "Run `host flash` to see how to install MicroPython."
COPY_UF2 = "Then run: host flash --uf2 FILE"
CHOOSE_PROFILE = "Choose a profile with --board."
LIST_PROFILES = "`host boards` lists the profiles."
TRY_PROFILE = "To try a profile with no board, run `host sim --board NAME`."
NOT_THE_SIM = "If the port is that of `host sim`, it cannot be flashed."

# Reaching the board
CHOOSE_PORT = "Choose one with --port:"
LIST_PORTS = "`host ports` lists the ports."
CHECK_BOARD = "Then check it with `host status`."
SET_BAUD = "If its link is a UART, give the profile's baud rate with --baud."
TRY_UART = "Check it with `host status --port PORT`, where PORT is the serial module's port."

# Runs
USE_SIM = 'To try it without a board, use --port sim, or connect("sim") in Python.'
AT_START = "To skip this question, use --at-start, or at_start=True in Python."
FORCE = "To run it anyway, use --force."
ON_THE_PC = "Without --on-board and --store, a script runs on the PC, with all of Python."
ON_BOARD = "To run the script on the board, use --on-board, or on_board=True in Python."
STOP = "Wait for it to finish, or run `host stop`."
FREE_SENSORS = "Its end, or `host stop`, frees the sensors."
TAKE_OVER = "To take it from that program, use --take-over, or take_over=True in Python."
STORE = "To store a program, use --store."
RESUME = "If the board has stayed switched on, --resume continues the run."

# Calibration
CALIBRATE = "Run `host calibrate` to find out which."
CALIBRATE_FLOOR = "Run `host calibrate --move floor`."
SHOW_SMALLEST_CELL = "`host calibrate --show` gives the smallest cell size that works."
RESET_CALIBRATION = "If you mistyped a measurement, run `host calibrate --reset` and start again."
SAY_WHAT_MOVED = "To find out which, say what you saw with --saw."

# Wi-Fi
PAIR = "Plug the robot in by USB, and run `host pair`."
SET_UP_WIFI = "To set up its Wi-Fi, run `host flash --wifi NETWORK`."
SHOW_WIFI = "Over USB, `host status` shows whether it has joined, and its address."
ACCESS_POINT = "If you have no such network, the robot can make its own with --access-point."
