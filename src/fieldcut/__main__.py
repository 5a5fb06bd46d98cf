"""`python -m fieldcut`."""

import sys

from fieldcut.cli import main

sys.exit(main())
