"""`python -m l1core`, the same as the `l1core` command."""

import sys

from l1core.cli import main

if __name__ == "__main__":
    sys.exit(main())
