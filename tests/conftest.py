import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tests.support")

# Keeps the user's own cache out of the tests, and lets one run reuse the objects of the last.
os.environ["XDG_CACHE_HOME"] = str(Path(__file__).parent.parent / "build/cache")
