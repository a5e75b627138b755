"""A quadrature encoder, counted on every edge of both channels."""

# The counters wrap here, well before a number would have to be allocated.
COUNTER_BITS = 28
COUNTER_MASK = (1 << COUNTER_BITS) - 1
_HALF = 1 << (COUNTER_BITS - 1)


class Encoder:
    """It counts up when A leads. `count` and `edges` are as of the last `read`.

    Edges that lead nowhere mean that one channel is dead.
    """

    def __init__(self) -> None:
        self.count = self.edges = 0
        self.raw_position = self.raw_edges = 0  # Each may start anywhere, and wrap.
        self.read_counters()

    def read(self) -> int:
        """The counts since the last call."""
        position, edges = self.raw_position, self.raw_edges
        self.read_counters()
        self.edges += (self.raw_edges - edges) & COUNTER_MASK
        counts = ((self.raw_position - position + _HALF) & COUNTER_MASK) - _HALF
        self.count += counts
        return counts

    def read_counters(self) -> None:
        """Set `raw_position` and `raw_edges`."""
        raise NotImplementedError
