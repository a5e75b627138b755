"""The version of the wire protocol, and of each format that users store."""

PROTOCOL = 2
PROFILE = 1
CALIBRATION = 1
SENSOR_CALIBRATION = 1
STORED_PROGRAM = 4
LOG = 2
FAULT = 1  # the samples before a board's last fault
RECORDING = 1
WIFI_SETTINGS = 1
PAIRING = 1
TRANSCRIPT = 1
WORLD = 2  # it adds thin walls, goals and paint to version 1, and a map need not name either
