"""Convert source text for the current renderer: plain fonts, Computer Modern, core fonts or TeX.

Text stays in the source form of `markup` until it is measured or drawn, because one figure may be
saved with several backends.
"""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache
from pathlib import Path

import matplotlib as mpl
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.text import Text

from .._utils.formatting import ASCII_FALLBACKS, MINUS
from .markup import LITERAL_CHARACTERS


class Target(Enum):
    MATHTEXT = auto()
    VERBATIM = auto()
    """matplotlib's fonts, with ``parse_math=False``."""
    COMPUTER_MODERN = auto()
    PDF_CORE_FONTS = auto()
    AFM_FONTS = auto()
    TEX = auto()


_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)


def _get_greek_letter(name: str) -> str:
    case = "SMALL" if name.islower() else "CAPITAL"
    return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")


# Each sign in math mode, where TeX and Computer Modern have it, and in ASCII for the core fonts.
# None means that the core fonts have the sign.
_SIGNS: dict[str, tuple[str, str | None]] = {
    **{_get_greek_letter(name): (f"\\{name}", name) for name in _GREEK_NAMES.split()},
    MINUS: ("-", ASCII_FALLBACKS[MINUS]), "≈": (r"\approx", ASCII_FALLBACKS["≈"]),
    "∞": (r"\infty", ASCII_FALLBACKS["∞"]), "≤": (r"\leq", "<="),
    "≥": (r"\geq", ">="), "⁻": ("^{-}", "^-"), "₂": ("_2", "2"), "¹": ("^1", None),
    "²": ("^2", None), "³": ("^3", None), "·": (r"\cdot", None), "×": (r"\times", None),
    "±": (r"\pm", None), "°": (r"^\circ", None), "µ": (r"\mu", None), "<": ("<", None),
    ">": (">", None), "|": ("|", None),
}  # fmt: skip
_AS_MATH = {sign: f"${math}$" for sign, (math, _) in _SIGNS.items()}
_AS_ASCII = {sign: text for sign, (_, text) in _SIGNS.items() if text}
_AS_TYPED = {placeholder: character for character, placeholder in LITERAL_CHARACTERS.items()}


def _map_literals(*replacements: str) -> dict[str, str]:
    return dict(zip(LITERAL_CHARACTERS.values(), replacements, strict=True))


# What replaces each character outside math mode.
_REPLACEMENTS: dict[Target, dict[str, str]] = {
    Target.MATHTEXT: _AS_TYPED,
    Target.VERBATIM: _AS_TYPED | {r"\$": "$"},
    Target.PDF_CORE_FONTS: _AS_TYPED | _AS_ASCII,
    Target.AFM_FONTS: _AS_TYPED | _AS_ASCII | {"²": "^2"},
    Target.COMPUTER_MODERN: {
        **_AS_MATH,
        **_map_literals(r"$\backslash$", r"$\sim$", r"$\{$", r"$\}$"),
        "_": r"$\_$",
    },
    Target.TEX: {
        **_AS_MATH,
        **_map_literals(r"\textbackslash{}", r"\textasciitilde{}", r"\{", r"\}"),
        **{character: f"\\{character}" for character in "#%&_$"},
        "^": r"\textasciicircum{}",
    },
}
_TOKEN = re.compile(r"(?s)\\.|\$(?:\\.|[^$\\])*\$|.")
_UNIVERSAL = re.compile(r"[A-Za-z0-9 \n.,:;=()+/'-]*")
"""Text that every target prints as it is."""
_SOURCE = "get_text"


def typeset(source: str, artist: Text | None = None) -> str:
    """Return `source` typeset for `artist`, or for the current rcParams if `artist` is None."""
    return source if _UNIVERSAL.fullmatch(source) else _convert(source, _detect_target(artist))


def typeset_label(source: str) -> str:
    """Return the typeset label, keeping the leading underscore that hides it from legends."""
    return source if source.startswith("_") else typeset(source)


def list_spellings(source: str) -> set[str]:
    """Return the texts by which a legend of the user's may show `source`."""
    return {source, typeset(source), _convert(source, Target.VERBATIM)}


def set_source_text(artist: Text, source: str) -> None:
    """Make `artist` show `source`, typeset when it is read. Text that the user has set stays."""
    # A layout engine measures text before any draw method runs, and matplotlib itself creates the
    # Text of legends and axes. So the instance's get_text is the only hook that all paths use.
    if not has_user_text(artist):
        reader = vars(artist).setdefault(_SOURCE, _TextReader(artist))
        if source != reader.source:
            reader.source, reader.outputs = source, {source}
            artist.set_text(source)


def clear_source_text(artist: Text) -> None:
    vars(artist).pop(_SOURCE, None)
    artist.set_text("")


def has_user_text(artist: Text) -> bool:
    """Return whether the user has replaced the text that `set_source_text` gave to `artist`."""
    reader = vars(artist).get(_SOURCE)
    return reader is not None and Text.get_text(artist) not in reader.outputs


class _TextReader:
    """A callable that replaces the ``get_text`` method of one artist."""

    def __init__(self, artist: Text) -> None:
        self.artist = artist
        self.source: str | None = None
        self.outputs: set[str] = set()
        """What it has returned for `source`, which ``Text.draw`` may set as the text again."""

    def __call__(self) -> str:
        if self.source is None or has_user_text(self.artist):
            return Text.get_text(self.artist)
        self.outputs.add(text := typeset(self.source, self.artist))
        return text


def _detect_target(artist: Text | None) -> Target:
    rc = mpl.rcParams
    canvas = artist and artist.figure and artist.figure.canvas
    uses_tex = artist.get_usetex() if artist else rc["text.usetex"]
    if uses_tex or type(canvas).__module__ == "matplotlib.backends.backend_pgf":
        return Target.TEX
    if rc["ps.useafm"]:
        return Target.AFM_FONTS
    if rc["pdf.use14corefonts"]:
        return Target.PDF_CORE_FONTS
    if not (artist.get_parse_math() if artist else rc["text.parse_math"]):
        return Target.VERBATIM
    font_path = findfont(artist.get_fontproperties() if artist else FontProperties())
    return Target.COMPUTER_MODERN if Path(font_path).name.startswith("cm") else Target.MATHTEXT


@lru_cache(maxsize=1024)
def _convert(source: str, target: Target) -> str:
    replacements = _REPLACEMENTS[target]
    tokens = [replacements.get(token, token) for token in _TOKEN.findall(source)]
    if target is Target.MATHTEXT and source.count("$") == 1:
        return "".join(tokens).replace(r"\$", "$")  # a single dollar sign cannot start mathtext
    if target is not Target.TEX:
        return "".join(tokens)
    # "$$" would open display math.
    return re.sub(r"(?<!\\)\$\$", "${}$", "".join(tokens))
