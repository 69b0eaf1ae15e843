"""The `movespace` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Run the command, and give its exit code."""
    # Python's handler would hold Ctrl-C back until the command ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(["movespace", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
