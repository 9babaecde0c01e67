"""The figures of Radouane et al. 2023. They need the `plot` extra, and no PyTorch."""

from kinescribe.view.figures.animation import save_animation
from kinescribe.view.figures.attention import attention_figure
from kinescribe.view.figures.captioned import Captioned, captioned
from kinescribe.view.figures.faded import phrase_figure, word_figure
from kinescribe.view.figures.style import save_figure
from kinescribe.view.figures.thresholds import threshold_figure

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
