"""How every figure looks, and how it is saved."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

import matplotlib.style
from matplotlib.figure import Figure

from kinescribe.errors import OutputError
from kinescribe.storage.outputs import write_output

STILLS, MOVING = (".png", ".svg", ".pdf"), (".gif",)
PAGE_INCHES = 7.0
# Okabe and Ito's colours, which people with any common colour blindness tell apart.
BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"
INK, GREY, PALE = "#222222", "#777777", "#DDDDDD"

_STYLE = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.linewidth": 0.6,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "axes.formatter.useoffset": False,
    "text.parse_math": False,  # a $ in a word or a name is only a $
    "pdf.fonttype": 42,  # publishers refuse Type 3
    "svg.fonttype": "none",
    "svg.hashsalt": "kinescribe",
    "savefig.dpi": 300,
}
_UNDATED = {".png": {}, ".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


@contextmanager
def styled() -> Iterator[None]:
    """Apply the figures' style. The user's own Matplotlib settings are neither used nor changed."""
    with matplotlib.style.context(_STYLE, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the figure shows a box in its place
        yield


def check_format(path: Path, suffixes: Sequence[str]) -> None:
    if path.suffix.lower() not in suffixes:
        raise OutputError(f"has no extension that this figure can take; end it with {' or '.join(suffixes)}", path)


@styled()
def save_figure(figure: Figure, path: str | PathLike[str]) -> None:
    """Save as PNG, SVG or PDF, by the extension."""
    check_format(Path(path), STILLS)
    content, suffix = io.BytesIO(), Path(path).suffix.lower()
    figure.savefig(content, format=suffix[1:], metadata=_UNDATED[suffix])
    write_output(Path(path), content.getvalue())
