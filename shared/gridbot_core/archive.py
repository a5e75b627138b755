"""The file that holds a flashed board's modules, since the flash gives each file 4 KB or more.

It is a row of parts, each after its length: first the index, and then the modules. The index has
a line for each module, all of one length and in order, with its path and where it starts.
Only constants may stand here: `host flash` writes them out, so its reader needs no module.
"""

ARCHIVE = "gridbot_modules.bin"
MOUNT_POINT = "/.gb"  # A board keeps the path of every module that it loads.
LENGTH_BYTES = 2
LINE_BYTES = 56
