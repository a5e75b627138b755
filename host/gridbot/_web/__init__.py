"""gridbot in a browser: the site, its server, and the Python that runs in the page."""

BYTECODE = "gridbot_bytecode"  # in the page, the compiled firmware's folder, beside the packages
