"""A boot.py for the emulator, which has no radio. Datagrams come and go through its memory.

Each mailbox is a length and then the bytes. The one in `flood` is read again and again. A reply may
be too long for that, so `outbox` has a 1 while it is full, and then two bytes of length.
"""

import io
import sys

import uctypes


class Radio(io.IOBase):
    """It stands for the modules `network` and `socket`, and for all that they make."""

    STA_IF = PM_NONE = AF_INET = SOCK_DGRAM = 0
    inbox, outbox, flood = bytearray(256), bytearray(512), bytearray(256)

    def anything(self, *args, **options):
        return self

    WLAN = hostname = active = config = connect = isconnected = anything
    socket = setblocking = bind = close = anything

    def ifconfig(self):
        return ("127.0.0.1",)

    def getaddrinfo(self, address, port):
        return [(None,)]

    def ioctl(self, request, flags):
        return 1 if self.inbox[0] or self.flood[0] else 0

    def recvfrom(self, size):
        box = self.inbox if self.inbox[0] else self.flood
        datagram = bytes(box[1 : 1 + box[0]])
        if box is self.inbox:
            box[0] = 0
        return datagram, box

    def sendto(self, datagram, box):
        if box is self.inbox:
            assert len(datagram) + 3 <= len(self.outbox)  # or it would move
            self.outbox[3 : 3 + len(datagram)] = datagram
            self.outbox[1], self.outbox[2] = len(datagram) >> 8, len(datagram) & 255
            self.outbox[0] = 1


def mailboxes():
    return [uctypes.addressof(box) for box in (Radio.inbox, Radio.outbox, Radio.flood)]


sys.modules["network"] = sys.modules["socket"] = Radio()
