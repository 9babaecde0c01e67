"""Describing motion while it arrives. No future frame is used, and no word is taken back."""

from kinescribe.motion.live.narration.events import Ended, Event, Said
from kinescribe.motion.live.pushed import Live

__all__ = ["Ended", "Event", "Live", "Said"]
