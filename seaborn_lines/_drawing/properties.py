"""Set artists' properties: the user's ``*_kws``, and defaults that the user can override."""

from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from matplotlib.artist import Artist
from matplotlib.cbook import normalize_kwargs
from matplotlib.colors import to_rgba

from .._utils.exceptions import LinesError

A = TypeVar("A", bound=Artist)
_USER_SET = "set by the user"
_IMPLIED_PROPERTIES = {
    "color": ("facecolor", "edgecolor"),
    "dashes": ("linestyle",),
    "backgroundcolor": ("bbox",),
}


def normalize_keywords(
    keywords: Mapping[str, Any], artist_type: type[Artist], parameter_name: str
) -> dict[str, Any]:
    """Return `keywords` with aliases expanded, and colours such as "C0" resolved immediately."""
    if not keywords:
        return {}
    try:
        normalized = normalize_kwargs(dict(keywords), artist_type)
    except TypeError as error:
        raise LinesError(f"{parameter_name}: {error}.") from None
    return {
        name: to_rgba(value)
        if name.endswith("color")
        and isinstance(value, str)
        and value[:1] == "C"
        and value[1:].isdigit()
        else value
        for name, value in normalized.items()
    }


def apply_user_keywords(artist: A, keywords: Mapping[str, Any], parameter_name: str) -> A:
    """Apply `keywords` to `artist`, and record that no default may replace them."""
    if not keywords:
        return artist
    user_set_names = {
        *keywords,
        *(implied for name in keywords for implied in _IMPLIED_PROPERTIES.get(name, ())),
    }
    _get_records(artist).update(dict.fromkeys(user_set_names, _USER_SET))
    try:
        artist.update(dict(keywords))
    except (AttributeError, TypeError, ValueError) as error:
        raise LinesError(
            f"{parameter_name}={dict(keywords)!r:.80} was not understood: {error}"
        ) from None
    return artist


def is_default(artist: Artist, name: str) -> bool:
    """Return whether the user has left the property `name` of `artist` unchanged."""
    record = _get_records(artist).get(name)
    return record is None or (record != _USER_SET and record[1] == _read_property(artist, name))


def set_default(artist: Artist, name: str, value: object) -> None:
    """Set the property `name` of `artist` to `value`, unless the user has set it."""
    record = _get_records(artist).get(name)
    if (record is None or (record != _USER_SET and record[0] != value)) and is_default(
        artist, name
    ):
        getattr(artist, f"set_{name}")(value)
        _get_records(artist)[name] = value, _read_property(artist, name)


def record_default(artist: Artist, name: str) -> None:
    """Record the current value of `name`, so that a later change counts as the user's."""
    value = _read_property(artist, name)
    _get_records(artist).setdefault(name, (value, value))


def _get_records(artist: Artist) -> dict[str, Any]:
    """Return each property's last set and read-back values, which are pickled with `artist`."""
    return vars(artist).setdefault("_seaborn_lines_defaults", {})


def _read_property(artist: Artist, name: str) -> Any:
    value = getattr(artist, "get_bbox_patch" if name == "bbox" else f"get_{name}")()
    if name.endswith("color"):  # alpha is tracked separately
        return value[..., :3].tobytes() if isinstance(value, np.ndarray) else value
    return list(value) if isinstance(value, list) else value
