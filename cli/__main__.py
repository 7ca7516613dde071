"""`python -m tsunami.cli` is the same as `tsunami`."""

import sys

from . import main

sys.exit(main())
