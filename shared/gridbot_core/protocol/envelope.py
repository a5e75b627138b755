"""The signed envelope in which a frame crosses Wi-Fi, and the board's end of it. No I/O.

    KIND (4)  SENDER (8)  COUNT (4)  BOOT (8)  TIME (6)  BODY  TAG (16)

A host chooses SENDER at random and counts its datagrams, and the board's answer repeats both. BOOT
and TIME are the board's challenge. TAG is the start of the HMAC-SHA256 of all before it.
"""

from hashlib import sha256

PORT = 47474  # UDP
KEY_BYTES = 32

# The kinds. The digit is the envelope's version.
REQUEST = b"gb1>"
REPLY = b"gb1<"
CHALLENGE = b"gb1!"  # the answer to a request without a fresh challenge; its body is the name

# Where each part begins.
SENDER, COUNT, BOOT, TIME, BODY = 4, 12, 16, 24, 30
TAG_BYTES = 16
LONGEST_REQUEST = BODY + 127 + TAG_BYTES

FRESH_MS = 2000  # a challenge serves for this long
_CHALLENGE_GAP_MS = 20  # between two for requests that are not signed
_MOST_SENDERS = 16
_BLOCK = 64  # of SHA-256


class Signer:
    """HMAC-SHA256 as in RFC 2104, which MicroPython does not have built in."""

    def __init__(self, key: bytes) -> None:
        block = key + bytes(_BLOCK - len(key))
        self._inner = bytes([byte ^ 0x36 for byte in block])
        self._outer = bytes([byte ^ 0x5C for byte in block])

    def tag(self, message: bytes) -> bytes:
        inner, outer = sha256(self._inner), sha256(self._outer)
        inner.update(message)
        outer.update(inner.digest())
        digest: bytes = outer.digest()
        return digest[:TAG_BYTES]

    def signed(self, message: bytes) -> bytes:
        return message + self.tag(message)

    def has_signed(self, datagram: bytes) -> bool:
        if len(datagram) < TAG_BYTES:
            return False
        # Every byte is compared, so the time says nothing of how much of the tag was right.
        right, difference = self.tag(datagram[:-TAG_BYTES]), 0
        for index in range(-TAG_BYTES, 0):
            difference |= right[index] ^ datagram[index]
        return not difference


def is_request(datagram: bytes) -> bool:
    """Has it the form of one? This costs next to nothing, and proves nothing."""
    return BODY + TAG_BYTES <= len(datagram) <= LONGEST_REQUEST and datagram.startswith(REQUEST)


class BoardEnvelope:
    """Lets a datagram in only once, and only soon after the challenge that it carries.

    `boot` is 8 random bytes, new at each start. Times are milliseconds.
    """

    def __init__(self, key: bytes, name: str, boot: bytes) -> None:
        self._signer = Signer(key)
        self._name = name.encode()
        self._boot = boot
        self._counts: dict[bytes, bytes] = {}  # each sender's highest
        self._oldest = 0  # challenges from before this time are withdrawn
        self._next_challenge = 0

    def is_fresh(self, request: bytes, now: int) -> bool:
        if request[BOOT:TIME] != self._boot:
            return False
        time = int.from_bytes(request[TIME:BODY], "big")
        return self._oldest <= time <= max(now, self._oldest) and now - time < FRESH_MS

    def open(self, request: bytes, now: int) -> bytes:
        """The body of a fresh request, or nothing if it is forged, repeated or overtaken."""
        sender, count = request[SENDER:COUNT], request[COUNT:BOOT]
        if count <= self._counts.get(sender, b"") or not self._signer.has_signed(request):
            return b""
        if sender not in self._counts and len(self._counts) == _MOST_SENDERS:
            # The counts may be forgotten once nothing that was sent so far is fresh.
            self._counts.clear()
            self._oldest = max(now, self._oldest) + 1
        self._counts[sender] = count
        return request[BODY:-TAG_BYTES]

    def withdraw_before(self, request: bytes) -> None:
        """Let in nothing more that has an older challenge than this request, which was opened."""
        self._oldest = max(self._oldest, int.from_bytes(request[TIME:BODY], "big"))

    def reply(self, request: bytes, body: bytes, now: int) -> bytes:
        return self._answer(REPLY, request, body, now)

    def challenge(self, request: bytes, now: int) -> bytes:
        """The answer to a request that is not fresh, or nothing if strangers ask too often."""
        if now >= self._next_challenge:
            self._next_challenge = now + _CHALLENGE_GAP_MS
        elif not self._signer.has_signed(request):
            return b""
        return self._answer(CHALLENGE, request, self._name, now)

    def _answer(self, kind: bytes, request: bytes, body: bytes, now: int) -> bytes:
        time = max(now, self._oldest).to_bytes(BODY - TIME, "big")
        return self._signer.signed(b"".join((kind, request[SENDER:BOOT], self._boot, time, body)))
