"""The sample sizes. A count that repeats is given once."""

from typing import NamedTuple

from ..._axes.panel_names import format_panel_reference
from ..._utils.formatting import join_with_and
from .entries import Contents, Entry, group_by
from .qualifiers import find_selectors, format_subject


class Count(NamedTuple):
    subject: str
    """The group or lines that it counts. Empty for a whole panel."""
    text: str


class SampleSizes:
    def __init__(self, contents: Contents) -> None:
        self.by_panel: dict[str, list[Count]] = {}
        for (panel, group), members in group_by(contents.entries, lambda e: e.address[:2]).items():
            for text, selected in group_by(members, _format_count).items():
                line_names = [s.line for s in find_selectors(selected, members) if s.line]
                count = Count(format_subject(group, line_names), text)
                self.by_panel.setdefault(panel, []).append(count)
        self._counts = [count for counts in self.by_panel.values() for count in counts]
        self._has_unfitted_group = any(
            layer.is_listed and not (layer.lines or layer.description.fit)
            for layer in contents.layers
        )

    def format_common_sentence(self) -> str | None:
        """Return the sentence for all panels, or None if their counts differ."""
        if not self._counts:
            return None
        if len({count.text for count in self._counts}) == 1 and not self._has_unfitted_group:
            return f"n = {self._counts[0].text}" + (" for each" if len(self._counts) > 1 else "")
        first, *other_panels = self.by_panel.values()
        if all(counts == first for counts in other_panels):
            return f"n = {_join_counts(first)}" + (", in each panel" if other_panels else "")
        return None

    def format_clause(self, panel: str) -> str:
        return f"n = {_join_counts(self.by_panel[panel])}"

    def format_list_sentence(self) -> str:
        """Return one sentence that lists the panels, for when they differ only in n."""
        panels = {format_panel_reference(name): counts for name, counts in self.by_panel.items()}
        if not any(count.subject for count in self._counts):
            totals = [Count(panel, c.text) for panel, counts in panels.items() for c in counts]
            return f"n = {_join_counts(totals)}"
        subjects, *other_subjects = ([c.subject for c in counts] for counts in panels.values())
        if len(subjects) > 1 and all(subjects) and all(s == subjects for s in other_subjects):
            items = [
                f"{join_with_and([c.text for c in counts])} in {p}" for p, counts in panels.items()
            ]
            return f"For {join_with_and(subjects)}, n = {'; '.join(items)}"
        return "n = " + "; ".join(f"{_join_counts(counts)} in {p}" for p, counts in panels.items())


def _join_counts(counts: list[Count]) -> str:
    return join_with_and([f"{text} for {subject}" if subject else text for subject, text in counts])


def _format_count(entry: Entry) -> str:
    if agreement := entry.description.agreement:
        return f"{agreement.n:,}"
    fit = entry.fit
    text = f"{fit.n:,}" + (f" from {fit._cluster_count:,} units" if fit._cluster_count else "")
    return text + (f" ({fit.n_excluded:,} more excluded)" if fit.n_excluded else "")
