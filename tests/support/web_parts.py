"""The page's third-party parts, kept in the checkout and not in the user's own cache."""

import os
from contextlib import contextmanager
from unittest.mock import patch

from gridbot._web.parts import gather
from support.installing import TOOLS

CACHE = TOOLS / "cache"


@contextmanager
def parts_at_hand():
    """Within this, `host web` finds its parts without the network."""
    with patch.dict(os.environ, XDG_CACHE_HOME=os.fspath(CACHE)):
        gather(print)
        yield
