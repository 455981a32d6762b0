"""The progress bar and the TQDM_DISABLE environment variable."""

import os
import subprocess
import sys

import pytest


@pytest.mark.parametrize("variables, expected", [({"TQDM_DISABLE": "1"}, False), ({}, True)])
def test_tqdm_disable_hides_progress_bar(variables, expected):
    # tqdm reads its environment variables at import.
    script = (
        "from seaborn_lines._utils import progress; progress.DELAY_SECONDS = 0; "
        "list(progress.track_progress([1], 'Title'))"
    )
    environment = {key: value for key, value in os.environ.items() if not key.startswith("TQDM_")}
    process = subprocess.run(
        [sys.executable, "-c", script], env=environment | variables, capture_output=True, check=True
    )
    assert (b"Title" in process.stderr) == expected
