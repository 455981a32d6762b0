"""Exception and warning classes, and helpers that format their messages."""

import sys
import traceback
import warnings


class LinesError(ValueError):
    """Input that cannot be fitted or drawn. The message gives the cause and a fix."""


class LinesWarning(UserWarning):
    """Data or an element was omitted from a fit or a figure. The message gives the reason."""


class TooFewPointsError(LinesError):
    """A sample is too small to fit. A grouped fit catches this and skips the group."""


def warn(message: str, context: str = "") -> None:
    """Emit `message` as a `LinesWarning` at the user's call site.

    `context` names the group or panel.
    """
    stacklevel = 1
    for frame, _ in traceback.walk_stack(sys._getframe()):
        if frame.f_globals.get("__name__", "").split(".")[0] not in ("seaborn_lines", "seaborn"):
            break
        stacklevel += 1
    warnings.warn(prefix_context(message, context), LinesWarning, stacklevel=stacklevel)


def prefix_context(message: str, context: str) -> str:
    """Return `message` prefixed with `context`, the name of a group or panel, if it has one."""
    return f"In {context}: {message}" if context else message


def format_count(count: int, noun: str) -> str:
    """Return `count` followed by `noun`, pluralized unless `count` is 1, as in "2 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
