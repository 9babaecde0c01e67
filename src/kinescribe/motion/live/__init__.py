"""Words while the motion arrives. No frame is looked at before it has come, and no word is taken back."""

from kinescribe.motion.live.events import Ended, Event, Said
from kinescribe.motion.live.pushed import Live

__all__ = ["Ended", "Event", "Live", "Said"]
