"""The library's messages suggest commands and flags, which the page has as controls."""

from gridbot._text import hints

# A hint that is not listed stays as it is, since only the command line can do what it says.
_REPLACEMENTS = {
    hints.FLASH: "Press Install on the Board page.",
    hints.GET_MICROPYTHON: "The manual's page on flashing says how to install MicroPython.",
    hints.COPY_UF2: "Then copy the file to the drive that appears.",
    hints.CHOOSE_PROFILE: "Choose a profile before you press Install.",
    hints.CHECK_BOARD: "Then connect again.",
    hints.FORCE: 'To run it anyway, tick "Skip the checks" on the Board page.',
    hints.STOP: "Wait for it to finish, or press Stop.",
    hints.FREE_SENSORS: "Its end, or Stop, frees the sensors.",
    hints.ON_THE_PC: "Under Run on the board, a script has all of Python.",
    hints.ON_BOARD: "To run it on MicroPython, press Store on the board.",
    hints.CALIBRATE: "Press Calibrate on the Board page to find out which.",
    hints.CALIBRATE_FLOOR: "Press Calibrate on the Board page, and do its last step.",
    hints.SHOW_SMALLEST_CELL: "Show the calibration on the Board page for the smallest that works.",
    hints.RESET_CALIBRATION: "If you mistyped a measurement, cancel, discard it and start again.",
    f" {hints.LIST_PROFILES}": "",
    f" {hints.NOT_THE_SIM}": "",
    f" {hints.RESUME}": "",
    f" {hints.SET_BAUD}": "",
    f" {hints.STORE}": "",
    f" {hints.TAKE_OVER}": "",
    "The board: ": "",  # A message begins with its port's name, but the page has only one port.
    "under --trail cells": "if any step between visited cells is safe",
    "under --trail edges": "if only the steps that were driven are safe",
    " A longer time limit may help.": "",
}


def in_the_pages_words(message: str) -> str:
    for words, instead in _REPLACEMENTS.items():
        message = message.replace(words, instead)
    return message[:1].upper() + message[1:] if message.partition(" ")[0].isalpha() else message
