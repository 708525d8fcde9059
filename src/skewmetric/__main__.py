"""Run the command as `python -m skewmetric`."""

import sys

from skewmetric.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
