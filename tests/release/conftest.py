from support.flashing import usb  # noqa: F401 - a fixture for every test here
