"""The parts of a DC motor's closed loop. The units are those of units.py."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridbot_firmware.drivers.encoder import Encoder

_SMOOTHING_MS = 30
_JITTER_UM = 3000  # An encoder with a dead channel counts to and fro.


class Wheel:
    """Measures one wheel's travel, and can say why it lags."""

    def __init__(self, side: str, encoder: "Encoder", counts_per_mm: float, on_time: int) -> None:
        self.encoder = encoder
        self._side, self._on_time = side, on_time
        self._per_count = round(256_000 / counts_per_mm)  # in 256ths of a micrometre
        self._rest = 0
        self.rebase()

    def rebase(self) -> None:
        self.proven = False  # whether it has since been seen to go at least half of its way
        self._gone = 0  # until then
        self._count_on_time, self._edges_on_time = self.encoder.count, self.encoder.edges

    def travel(self, planned: int, lag: int) -> int:
        """Since the last call. The leg has `planned` so much. Unmoved, it would have this `lag`."""
        encoder = self.encoder
        fine = encoder.read() * self._per_count + self._rest
        self._rest = fine & 255
        if not self.proven:
            self._gone += fine >> 8
            self.proven = abs(self._gone) > max(abs(planned - self._gone), _JITTER_UM)
        if self.proven and -self._on_time < lag - (fine >> 8) < self._on_time:
            self._count_on_time, self._edges_on_time = encoder.count, encoder.edges
        return fine >> 8

    def fault(self, lag: int) -> str:
        gained = (self.encoder.count - self._count_on_time) * (1 if lag > 0 else -1)
        if abs(gained) > 2:
            cause = "slow" if gained > 0 else "reversed"
        else:
            cause = "encoder" if self.encoder.edges - self._edges_on_time > 6 else "stall"
        return cause + "-" + self._side


class Pid:
    """From a lag to the extra speed that makes it up, in about `response_ms`."""

    def __init__(self, response_ms: int) -> None:
        self._response_ms = response_ms
        self.reset(0)

    def reset(self, lag: int) -> None:
        self._sum, self._smooth = 0, lag

    def update(self, lag: int, ms: int) -> int:
        slope = (lag - self._smooth) * 1000 // (_SMOOTHING_MS + ms)
        self._smooth += slope * ms // 1000
        self._sum += lag * ms
        lag += self._sum // (4 * self._response_ms)
        return lag * 1000 // self._response_ms + slope * 7 // 10
