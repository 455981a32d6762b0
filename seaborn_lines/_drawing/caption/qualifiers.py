"""The shortest phrase that selects some lines from the rest, such as "for Adelie in panel a"."""

import itertools
from collections import defaultdict

from ..._axes.panel_names import MAX_PREFIXED_LENGTH, format_panel_reference
from ..._utils.formatting import join_with_and
from .entries import Address, Entry

_FIELD_SUBSETS = [
    fields for size in (1, 2, 3) for fields in itertools.combinations(Address._fields, size)
]


def find_selectors(selected: list[Entry], population: list[Entry]) -> list[Address]:
    """Return partial addresses that match `selected`, and no other entry of `population`.

    The list is empty if `population` has no other entry.
    """
    addresses = dict.fromkeys(entry.address for entry in selected)
    other_addresses = {entry.address for entry in population} - addresses.keys()
    if not other_addresses:
        return []
    ambiguous = {partial for address in other_addresses for partial in _list_partials(address)}
    selectors = (
        next((partial for partial in _list_partials(address) if partial not in ambiguous), address)
        for address in addresses
    )
    return list(dict.fromkeys(selectors))


def format_qualifier(selectors: list[Address]) -> str:
    """Return a phrase such as "in panel B" or "for the y on x line of M"."""
    complete_panels, phrases = [], []
    for panel, subjects in _list_subjects_by_panel(selectors).items():
        if subjects:
            location = f" in {format_panel_reference(panel)}" if panel else ""
            phrases.append(f"for {join_with_and(subjects)}{location}")
        elif panel:
            complete_panels.append(panel)
    if complete_panels:
        phrases.insert(0, f"in {_format_panels(complete_panels)}")
    return ", and ".join(phrases)


def qualify(selected: list[Entry], population: list[Entry]) -> str:
    """Return the phrase for `selected`, which is empty if it is the whole `population`."""
    return format_qualifier(find_selectors(selected, population))


def format_subject(group: str, line_names: list[str]) -> str:
    """Return a noun phrase such as "the y on x line of M". Either argument may be empty."""
    lines = f"the {format_lines(line_names)}" if line_names else ""
    return " of ".join(filter(None, (lines, group)))


def format_lines(line_names: list[str]) -> str:
    return f"{join_with_and(line_names)} {'lines' if len(line_names) > 1 else 'line'}"


def _list_partials(address: Address) -> list[Address]:
    """Return the addresses made of some non-empty fields of `address`, the shortest first."""
    subsets = ({field: getattr(address, field) for field in fields} for fields in _FIELD_SUBSETS)
    return [Address(**values) for values in subsets if all(values.values())]


def _list_subjects_by_panel(selectors: list[Address]) -> dict[str, list[str]]:
    line_names = defaultdict(list)
    for panel, group, line in selectors:
        line_names[panel, group].append(line)
    subjects: dict[str, list[str]] = {panel: [] for panel, _ in line_names}
    for (panel, group), names in line_names.items():
        if group or all(names):
            subjects[panel].append(format_subject(group, names if all(names) else []))
    return subjects


def _format_panels(names: list[str]) -> str:
    if len(names) > 1 and max(map(len, names)) <= MAX_PREFIXED_LENGTH:
        return f"panels {join_with_and(names)}"
    return join_with_and([format_panel_reference(name) for name in names])
