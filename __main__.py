"""`python -m lagcn`, which `accelerate launch -m lagcn` needs."""

import sys

from lagcn.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
