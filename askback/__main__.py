"""`python -m askback`."""

import sys
from pathlib import Path

# Python puts the working folder first, where a project's own `service.py` would shadow ours.
sys.path.insert(0, str(Path(__file__).parent.parent))

from askback.cli import main

main()
