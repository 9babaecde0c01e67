"""The figures of Radouane et al. 2023. They need the `plot` extra, and no PyTorch."""

from kinescribe.plots.animation import save_animation
from kinescribe.plots.attention import attention_figure
from kinescribe.plots.captioned import Captioned, captioned
from kinescribe.plots.faded import phrase_figure, word_figure
from kinescribe.plots.style import save_figure
from kinescribe.plots.thresholds import threshold_figure

__all__ = [
    "Captioned",
    "attention_figure",
    "captioned",
    "phrase_figure",
    "save_animation",
    "save_figure",
    "threshold_figure",
    "word_figure",
]
