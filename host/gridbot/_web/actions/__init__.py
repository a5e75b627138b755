"""What the page's buttons do. This runs in the browser, in a worker (page/python/worker.js).

An action is a function from a Request to a Reply. The page names it as "module.function".
"""

import json
from collections.abc import Callable
from importlib import import_module

from gridbot._errors import GridbotError
from gridbot._web.actions.request import Page, Reply, Request
from gridbot._web.actions.wording import in_the_pages_words


def perform(name: str, request: str, page: Page) -> str:
    """Carry out a request that came as JSON, and give the reply as JSON."""
    module, _, function = name.partition(".")
    action: Callable[[Request], Reply] = getattr(import_module(f"{__name__}.{module}"), function)
    wanted = Request(page=page, **json.loads(request))
    try:
        reply = action(wanted)
    except GridbotError as error:
        reply = Reply(error=in_the_pages_words(str(error)))
    if lines := [*wanted.told, *reply.get("notice", "").splitlines()]:
        reply["notice"] = in_the_pages_words("\n".join(lines))
    return json.dumps(reply)
