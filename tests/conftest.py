import json
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def benchmark_set():
    """A reader of the benchmark sets, such as `benchmark_set("cora/test")`. Skips the test where they are absent."""
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the benchmark sets in ../shared/data, which are not part of the project")

    def read(name):
        with (SHARED / "data" / f"{name}.jsonl").open(encoding="utf-8") as lines:
            return [json.loads(line) for line in lines]

    return read
