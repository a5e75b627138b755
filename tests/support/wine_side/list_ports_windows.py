"""Takes the place of pyserial's module, which needs a function that Wine 8 lacks.

The ports that the variable PICO_PORTS names are listed, each as a Pico. Each listing adds a
byte to the file that PORT_LISTINGS names, if any.
"""

import os

from serial.tools.list_ports_common import ListPortInfo


def comports(include_links=False):
    with open(os.environ.get("PORT_LISTINGS", os.devnull), "a") as listings:
        listings.write(".")
    names = os.environ.get("PICO_PORTS", "").split()
    ports = [ListPortInfo(name, skip_link_detection=True) for name in names]
    for port in ports:
        port.vid, port.pid = 0x2E8A, 0x0005
    return ports
