"""Delayed tqdm progress bars for long-running computations."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from tqdm import tqdm

T = TypeVar("T")
DELAY_SECONDS = 2.0
"""The delay before a bar appears, so that short computations print nothing."""


def create_progress_bar(
    title: str, total: int | None = None, iterable: Iterable[T] | None = None
) -> "tqdm":
    """Return a bar labelled `title`. Without an `iterable`, advance it with ``update``."""
    from tqdm import tqdm

    # A program without a console, such as pythonw, has no stderr. Otherwise omit `disable`,
    # because an explicit False overrides TQDM_DISABLE.
    overrides = {"disable": True} if sys.stderr is None else {}
    return tqdm(iterable, title, total, leave=False, delay=DELAY_SECONDS, **overrides)


def track_progress(iterable: Iterable[T], title: str, total: int | None = None) -> Iterable[T]:
    """Return `iterable` wrapped in a progress bar labelled `title`, of `total` iterations."""
    return create_progress_bar(title, total, iterable)
