"""The base class of results: equality, hashing, and text and HTML representations."""

import dataclasses

from .._utils.formatting import Report


class Result:
    """Base class for a frozen dataclass that is declared with eq=False and repr=False."""

    def _build_reports(self) -> list[Report]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n\n".join(report.to_text() for report in self._build_reports())

    def _repr_html_(self) -> str:
        return "".join(report.to_html() for report in self._build_reports())

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and _build_comparison_key(self) == _build_comparison_key(
            other
        )

    def __hash__(self) -> int:
        return hash(_build_comparison_key(self))


def _build_comparison_key(value: object) -> object:
    """Return `value` as nested tuples. NaN, which never equals itself, is replaced by None."""
    if isinstance(value, Result):
        fields = dataclasses.fields(value)  # type: ignore[arg-type]
        value = tuple(getattr(value, field.name) for field in fields if field.compare)
    elif isinstance(value, dict):
        value = tuple(value.items())
    if isinstance(value, tuple):
        return tuple(map(_build_comparison_key, value))
    return None if isinstance(value, float) and value != value else value
