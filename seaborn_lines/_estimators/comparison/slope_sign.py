"""Sign determination: whether the slopes of groups' geometric-mean lines are comparable.

Their test of equal slopes compares sy/sx, which differs between uncorrelated groups too. It
applies only if the common line, or at least one group's line, has a known sign.
"""

from collections.abc import Iterable
from typing import NamedTuple

from ..distributions import compute_t_quantile
from ..estimate import Estimate
from ..geometric_mean import GeometricMean
from .common_slope import ParallelLines
from .equal_slopes import GroupLine, compute_sign_t


class UnsignedGroups(NamedTuple):
    """The groups whose sign is unknown, with the options that refit their common line."""

    members: dict[int, GroupLine]
    """By group index. Empty for other methods, and for classical fits."""
    ci_rule: str
    robust: bool
    confidence_level: float

    def has_known_sign(self, indices: Iterable[int], common_line: Estimate | None = None) -> bool:
        """Return whether any group at `indices`, or their `common_line`, has a known sign.

        The common line is fitted if it is None.
        """
        indices = list(indices)
        if any(index not in self.members for index in indices):
            return True
        if common_line is None:
            members = [self.members[index] for index in indices]
            common_line = ParallelLines(
                GeometricMean, members, self.ci_rule, self.robust, self.confidence_level
            ).line
        return _is_sign_known(common_line)


def find_unsigned_groups(lines: ParallelLines) -> UnsignedGroups:
    """Return the members of `lines` whose geometric-mean slope has an unknown sign."""
    members = {}
    if isinstance(lines.pooled_line, GeometricMean) and not lines.is_classical:
        members = {
            index: member
            for index, member in enumerate(lines.members)
            # A jackknife interval excludes 0 even at r = 0 if no single point changes r's sign.
            if not _is_sign_known(member.line)
            or compute_sign_t(member) < compute_t_quantile(lines.confidence_level, member.line.df)
        }
    return UnsignedGroups(members, lines.ci_rule, lines.robust, lines.confidence_level)


def _is_sign_known(line: Estimate) -> bool:
    low, high = line.slope_ci
    return low > 0 or high < 0
