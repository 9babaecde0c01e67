"""The settings of a sentence model, from a preset or a small TOML file, and the grids of them that `tune` tries."""

import difflib
import math
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

import msgspec
from msgspec import Meta

from kinescribe.errors import InputError, reading
from kinescribe.motion.model.poses import Inputs
from kinescribe.storage.text_files import read_text

_Size = Annotated[int, Meta(ge=1, le=4096)]
_Share = Annotated[float, Meta(ge=0, le=1)]
_Seed = Annotated[int, Meta(ge=0, le=2**32)]
_MAX_BYTES = 100_000
PAPERS_AXES: dict[str, list[Any]] = {"encoder": ["mlp", "deep mlp"], "layer_size": [64, 128, 256]}
"""Section 4: L of 2 or 4, and d_i."""
MAX_TRIALS = 1000


class Config(msgspec.Struct, frozen=True, kw_only=True):
    """The defaults are the paper's for KIT-ML, and its released code's where the paper is silent."""

    inputs: Inputs = "cartesian"
    """`cartesian`, `angles`, or the bundled model's `features`."""
    encoder: Literal["gru", "bigru", "mlp", "deep mlp"] = "mlp"
    """An MLP has two layers, and a deep one four."""
    layer_size: _Size = 64
    """d_i: the MLP's layers before its last."""
    hidden_size: _Size = 64
    """The decoder's state."""
    embedding_size: _Size = 64
    attention: Literal["soft", "local", "local recurrent"] = "local recurrent"
    half_window: Annotated[float, Meta(ge=1, le=1000)] = 5
    """Half the attention window, in steps of 0.1 s. It may be written `D`."""
    epsilon: Annotated[float, Meta(ge=0, le=2000)] | None = None
    """The least number of steps that the window advances with each word."""
    overlap: _Share | None = None
    """It may be written `alpha`, and sets epsilon to (1 - alpha) 2D."""
    mask: bool = True
    """Whether weights outside the window are zeroed."""
    causal: bool = False
    """Whether the window ends at the position."""
    softmax: Literal["take", "window"] = "take"
    """Over which the weights are normalised."""
    first_stride: Annotated[float, Meta(gt=0, lt=1)] = 0.12
    """The sigmoid of eq. 5 before training. The released code leaves it at 0.5, half of what remains a word."""
    beta: Annotated[float, Meta(ge=0, le=2)] = 1
    """In eq. 10, 0 sums the loss over a sentence's words, and 1 averages it."""
    teacher_forcing: _Share = 0.5
    dropout: Annotated[float, Meta(ge=0, lt=1)] = 0.5
    learning_rate: Annotated[float, Meta(gt=0, le=1)] = 1e-3
    decay: bool = False
    """Let the learning rate fall along a cosine. The paper keeps it constant."""
    batch_size: _Size = 512
    epochs: Annotated[int, Meta(ge=1, le=1_000_000)] = 1000
    batches: Annotated[int, Meta(ge=1, le=10**9)] | None = None
    """How long to train, in place of epochs."""
    min_count: Annotated[int, Meta(ge=1)] = 3
    """Rarer words are never written."""
    seed: _Seed = 0
    split_seed: _Seed = 0
    """Draws the split, where the data has none of its own."""

    def __post_init__(self) -> None:
        if self.epsilon is not None and self.overlap is not None:
            raise ValueError("epsilon and overlap are two ways to say one thing, so give only one")
        if self.least_shift and self.attention != "local recurrent":
            raise ValueError("epsilon and overlap need local recurrent attention")
        if (self.causal or self.softmax == "window") and (self.attention == "soft" or not self.mask):
            raise ValueError("causal and softmax = 'window' need local attention with its mask")

    @property
    def least_shift(self) -> float:
        """Epsilon, given directly or by the overlap (section 3.2.1)."""
        return (self.epsilon or 0) if self.overlap is None else (1 - self.overlap) * 2 * self.half_window


PRESETS = {
    "kit-ml": Config(),
    "humanml3d": Config(
        embedding_size=128, hidden_size=256, layer_size=512, half_window=10, dropout=0, learning_rate=5e-4
    ),
    "quick": Config(dropout=0.1, learning_rate=5e-3, decay=True, batch_size=64, batches=1200),
}
_OTHER_NAMES = {"d": "half_window", "alpha": "overlap", "input": "inputs"}


def usual_preset(kind_of_data: str) -> str:
    return {"humanml3d": "humanml3d", "kit-ml": "kit-ml", "kit-ml-augmented": "kit-ml"}.get(kind_of_data, "quick")


def read_config(given: str | Path) -> Config:
    settings, path = read_settings(given)
    with reading(path):
        return changed(preset_of(settings), {name: value for name, value in settings.items() if name != "preset"})


def read_settings(given: str | Path) -> tuple[dict[str, Any], Path]:
    path = Path(given)
    if not path.is_file() and (path.suffix == "" or str(given).lower() in PRESETS):
        return {"preset": str(given)}, path
    with reading(path):
        if path.stat().st_size > _MAX_BYTES:
            raise InputError("is too large to be a config; give a short TOML file")
        try:
            return _tidy(tomllib.loads(read_text(path))), path
        except tomllib.TOMLDecodeError as error:
            raise InputError(f'is not TOML ({error}); write lines such as encoder = "gru"') from error


def preset_of(settings: Mapping[str, Any]) -> Config:
    name = re.sub(r"[\s_]", "-", str(settings.get("preset", "kit-ml")).lower())
    if name not in PRESETS:
        raise InputError(f"there is no preset {name!r}; choose one of {', '.join(PRESETS)}, or a .toml file")
    return PRESETS[name]


def changed(config: Config, changes: Mapping[str, Any]) -> Config:
    known = msgspec.structs.asdict(config)
    for name in changes.keys() - known.keys():
        near = difflib.get_close_matches(name, known, 1)
        raise InputError(f"has no setting {name!r}; use {repr(near[0]) if near else 'one of ' + ', '.join(known)}")
    if "epochs" in changes:
        known["batches"] = None
    try:
        return msgspec.convert(known | dict(changes), Config)
    except msgspec.ValidationError as error:
        cause, _, name = str(error).rstrip("`").partition(" - at `$.")
        if name and get_origin(kind := get_type_hints(Config)[name]) is Literal:
            choices = ", ".join(sorted(get_args(kind)))
            raise InputError(f"has {changes[name]!r} for {name}; choose one of {choices}") from error
        raise InputError(f"has a wrong {name or 'setting'} ({cause}); correct it, or leave it out") from error


def _tidy(value: Any) -> Any:
    """Normalise keys and text values, so that letter case, hyphens and underscores don't matter."""
    if isinstance(value, dict):
        names = [_OTHER_NAMES.get(name, name) for name in (re.sub(r"[\s-]", "_", key.lower()) for key in value)]
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"gives {twice[0]} twice; keep one")
        return {name: _tidy(own) for name, own in zip(names, value.values(), strict=True)}
    if isinstance(value, list):
        return [*map(_tidy, value)]
    return re.sub(r"[\s_-]+", " ", value.strip().lower()) if isinstance(value, str) else value


@dataclass(frozen=True)
class Grid:
    axes: list[str]
    configs: list[Config]


def read_grid(given: str | Path, batches: int | None = None) -> Grid:
    """A setting that is a list is an axis. With none, the paper's axes are tried, less those that the file fixes."""
    settings, path = read_settings(given)
    with reading(path):
        base, fixed = preset_of(settings), {name: value for name, value in settings.items() if name != "preset"}
        fixed |= {"batches": batches} if batches else {}
        axes = {name: values for name, values in fixed.items() if isinstance(values, list)}
        axes = axes or {name: values for name, values in PAPERS_AXES.items() if name not in fixed}
        if "split_seed" in axes:
            raise InputError("lists several split_seed values, but trials are compared on one split; give one")
        if not 1 <= (trials := math.prod(map(len, axes.values()))) <= MAX_TRIALS:
            raise InputError(f"makes {trials} trials, outside 1 to {MAX_TRIALS}; change its lists")
        points = (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))
        return Grid(list(axes), list(dict.fromkeys(changed(base, fixed | point) for point in points)))
