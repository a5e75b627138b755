"""host web"""

import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import click

from gridbot._cli.examples import examples_folder
from gridbot._cli.output import say
from gridbot._cli.paths import OutputFolder
from gridbot._errors import InputError

# A browser keeps work and permissions for one address, so the port is the same each time.
_DEFAULT_PORT = 8039


@click.command(epilog="Example: host web")
@click.option(
    "-o",
    "--output",
    type=OutputFolder(),
    metavar="DIR",
    help="Write the site into DIR for your own web server, instead of serving it.",
)
@click.option(
    "--listen",
    type=click.IntRange(0, 65535),
    default=_DEFAULT_PORT,
    show_default=True,
    metavar="N",
    help="The TCP port to serve on. 0 takes any free one.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def web(output: str | None, listen: int, no_browser: bool) -> None:
    """Open gridbot in a browser, or write it out as a site.

    The first time, it downloads the libraries that the page needs, with npm and pip.
    """
    from gridbot._web.server import SiteServer
    from gridbot._web.site import build_site, write_site

    site = build_site(examples_folder(), say)
    if output:
        write_site(site, Path(output))
        say(f"Wrote the site into {output}. To work offline or with a board, it needs HTTPS.")
        return
    try:
        server = SiteServer(site, listen)
    except InputError as error:
        raise InputError(f"{error} If gridbot is not already there, use --listen N.") from None
    with server, suppress(KeyboardInterrupt):
        click.echo(server.url)
        say("Serving gridbot to this computer only. Press Ctrl-C to stop.")
        if not no_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
        server.serve_forever()
