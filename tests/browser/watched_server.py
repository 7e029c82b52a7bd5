"""`streamlit ARGUMENTS`, noting in a log each file that it writes and each host that it looks up.

Usage: python watched_server.py LOG ARGUMENTS...
"""

import os
import sys
from pathlib import Path

from streamlit.web import cli


def watch(log):
    def note(event, arguments):
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
            print("wrote", arguments[0], file=log, flush=True)
        elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
            print("reached", arguments[0], file=log, flush=True)
        elif event == "socket.connect":
            print("reached", arguments[1][0], file=log, flush=True)

    sys.addaudithook(note)


if __name__ == "__main__":
    with Path(sys.argv[1]).open("w", encoding="utf-8") as log:
        watch(log)
        cli.main(sys.argv[2:])
