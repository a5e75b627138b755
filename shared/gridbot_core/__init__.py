"""The rules that the PC and the board share. No I/O, no clock, no hardware."""

__version__ = "2.0.0"
