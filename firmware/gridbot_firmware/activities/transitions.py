"""The states of an activity, and the one table of the changes between them."""

from gridbot_core.protocol.states import HELD, HOLDING, READY, RUNNING

READY_HELD = "ready-held"  # told to hold before its start; a status calls it READY
OVER = "over"  # a status names the outcome instead

# The events.
START = "start"
HOLD = "hold"
RESUME = "resume"
HALTED = "halted"  # the robot stands on a cell
END = "end"

# An event that a state does not list is an error. A hold or a resume may come at any moment, and a
# run may end while its start is on the way.
TRANSITIONS: dict[str, dict[str, str]] = {
    READY: {START: RUNNING, HOLD: READY_HELD, RESUME: READY, END: OVER},
    READY_HELD: {START: HELD, HOLD: READY_HELD, RESUME: READY, END: OVER},
    RUNNING: {HOLD: HOLDING, RESUME: RUNNING, END: OVER},
    HOLDING: {HALTED: HELD, HOLD: HOLDING, RESUME: RUNNING, END: OVER},
    HELD: {HOLD: HELD, RESUME: RUNNING, END: OVER},
    OVER: {START: OVER, HOLD: OVER, RESUME: OVER},
}
