"""How a stop is put into words. The PC has room to add a remedy for each fault."""

from gridbot_core.protocol import states

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_core.protocol.messages import Status
    from gridbot_core.rules.grid import Cell

STOPS = {
    states.BY_BUTTON: "the board's button was pressed",
    states.BY_CALIBRATION: "it was moved during calibration",
    states.BY_HOST: "it was told to stop",
    states.BY_STANDSTILL: (
        "its next command leads to the cell that it is already on, and it cannot stand still"
    ),
}


def stop_text(status: "Status", why: str) -> str:
    """It goes on from "The robot"."""
    after = after_steps(status.steps)
    if status.on_cell:
        return f"stopped at {status.x} {status.y} {after}: {why}"
    return f"stopped {after}: {why}. {position_unknown(status.cell)}"


def after_steps(steps: int) -> str:
    return "after 1 step" if steps == 1 else f"after {steps} steps"


def position_unknown(last_known: "Cell") -> str:
    return f"Its position is unknown; its last known cell was {last_known[0]} {last_known[1]}"
