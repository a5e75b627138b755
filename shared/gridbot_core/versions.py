"""The version of the wire protocol, and of each format that users store."""

PROTOCOL = 1
PROFILE = 1
CALIBRATION = 1
SENSOR_CALIBRATION = 1
STORED_PROGRAM = 2  # its `new` may have named fields, and it may end in `forced`
PLAIN_STORED_PROGRAM = 1  # still written for a program that can have neither
STORED_SCRIPT = 3  # it takes the stored program's place, and older firmware must refuse it
LOG = 1
SCRIPT_LOG = 2  # it takes the log's place, and older firmware must refuse it
WIFI_SETTINGS = 1
PAIRING = 1
TRANSCRIPT = 1
WORLD = 1  # a map that names no version is of version 1, and always will be
