"""A fact about some lines, which becomes a sentence for the figure or a clause for each panel."""

from typing import NamedTuple

from .entries import Entry, group_by
from .qualifiers import find_selectors, format_qualifier, qualify


class Wording(NamedTuple):
    """Text with a slot for a qualifier such as "for Adelie", after `head` or at the start."""

    head: str
    tail: str = ""
    leading_separator: str = ""
    """If not empty, the qualifier comes first, followed by this."""

    def format(self, qualifier: str) -> str:
        if not qualifier:
            return self.head + self.tail
        if self.leading_separator:
            return qualifier + self.leading_separator + self.head + self.tail
        return f"{self.head} {qualifier}{self.tail}"


class Statement(NamedTuple):
    """A fact that is true of `entries`, and false of the rest of `population`."""

    entries: list[Entry]
    population: list[Entry]
    sentence: Wording | None
    """The figure-wide wording, or None if the statement is always per panel."""
    clause: Wording
    """The brief form that follows a panel's name."""

    def format_sentence(self) -> str | None:
        """Return the sentence for the whole figure, or None if the panels differ."""
        selectors = find_selectors(self.entries, self.population)
        panels = {entry.address.panel for entry in self.entries}
        is_in_all_panels = all(entry.address.panel in panels for entry in self.population)
        if not (self.sentence and is_in_all_panels) or any(s.panel for s in selectors):
            return None
        return self.sentence.format(format_qualifier(selectors))

    def format_clauses(self) -> dict[str, str]:
        """Return the clause for each panel of `entries`."""
        populations = group_by(self.population, lambda entry: entry.address.panel)
        return {
            panel: self.clause.format(qualify(members, populations[panel]))
            for panel, members in group_by(self.entries, lambda entry: entry.address.panel).items()
        }


Statements = list[Statement | str]
"""A plain string is a sentence that holds for the whole figure."""
