"""The states that a status can name, and the reasons for which a robot stops."""

IDLE = "idle"  # nothing has run since the board started
COUNTDOWN = "countdown"  # the stored program is about to start
READY = "ready"  # a run is loaded, and not started
RUNNING = "running"
HOLDING = "holding"  # told to hold, and still on its way to a cell
HELD = "held"

# The detail of IDLE, if the firmware hung while a motor was powered, and the board restarted.
AFTER_WATCHDOG = "watchdog"

# The outcomes: the states in which a run is over.
ARRIVED = "arrived"
SHORT = "short"  # the program ended somewhere other than the goal
HIT = "hit"
LOST = "lost"
SILENT = "silent"
BLOCKED = "blocked"
STOPPED = "stopped"
FINISHED = "finished"  # a script came to its end
FAILED = "failed"  # a script raised an exception
OUTCOMES = (ARRIVED, SHORT, HIT, LOST, SILENT, BLOCKED, STOPPED, FINISHED, FAILED)

# Why a run was STOPPED.
BY_HOST = "host"
BY_BUTTON = "button"
BY_STANDSTILL = "standstill"  # a command aims at the cell that the robot is on
BY_CALIBRATION = "calibration"  # a test motion has taken the robot off its cell
BY_INTERRUPT = "interrupt"
BY_CRASH = "crash"
BY_RADIO = "radio"  # a board with Wi-Fi was blocked for too long to control its motors
BY_STORAGE = "storage"
BY_FAULT = "fault"  # the name of the drive's fault follows
