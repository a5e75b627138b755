"""What a robot's sensors can have to say against a run. The host has a sentence for each."""

# Faults, which stop a run and leave the position unknown.
GYRO_FAILED = "gyro-failed"
GYRO_DISAGREES = "gyro-disagrees"
LINE_LOST = "line-lost"
NO_CROSSING = "no-crossing"
LIFTED = "lifted"
SKID = "skid"
UNSURE = "unsure"
WALL_TOO_NEAR = "wall-too-near"

# Warnings, with which a run goes ahead.
GYRO_MISSING = "gyro-missing"
GYRO_UNSETTLED = "gyro-unsettled"
MINES_UNCALIBRATED = "mines-uncalibrated"

# Refusals.
NO_LINE_SENSORS = "no-line-sensors"
LINE_UNCALIBRATED = "line-uncalibrated"
LINE_CELL = "line-cell"
BATTERY_OFF = "battery-off"
BATTERY_FLAT = "battery-flat"

# The USB cable gives as much as the battery, which may therefore be flat. A run that a host
# directs is warned of it, and a stored one is refused.
BATTERY_HIDDEN = "battery-hidden"
