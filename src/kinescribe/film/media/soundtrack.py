"""Which of a film's tracks make its soundtrack, and which channel each is."""

import re

import av
from av.container import InputContainer
from av.stream import Disposition, Stream

_DESCRIPTION = Disposition.visual_impaired | Disposition.descriptions
# QuickTime has no flags for these, and people often leave them unset elsewhere.
_NAMED_DESCRIPTION = re.compile(r"(?i:descri[pbz]|deskrip)|\b(AD|DVS)\b")
_NAMED_COMMENTARY = re.compile("[ck]omm?entai?r", re.IGNORECASE)

_HALF = 0.5**0.5
_SURROUND = {"FL": 0, "DL": 0, "FR": 1, "DR": 1, "FC": 2, "LFE": 3, "BL": 4, "SL": 4, "BR": 5, "SR": 5}
"""The place in 5.1 of each channel that FFmpeg names. DL and DR are a stereo mix of the whole."""
_SHARES: dict[str, list[list[float]]] = {
    "mono": [[_HALF], [_HALF], [1], [0], [0.5], [0.5]],
    "stereo": [[1, 0], [0, 1], [_HALF, _HALF], [0, 0], [_HALF, 0], [0, _HALF]],
    "5.1": [[float(row == column) for column in range(6)] for row in range(6)],
}
"""What each place in 5.1 gives to each channel of a layout (ITU-R BS.775)."""


def soundtrack(container: InputContainer) -> list[av.AudioStream]:
    """The track that a player would choose or, in a master that has a mono track for each channel, all of those."""
    tracks = [stream for stream in container.streams.audio if stream.codec_context]
    if not tracks:
        return []
    main = max(tracks, key=lambda stream: (not is_aside(stream), bool(stream.disposition & Disposition.default)))
    return [stream for stream in tracks if stream is main or _is_channel_beside(main, stream)]


def layout_of(tracks: list[av.AudioStream]) -> str:
    """Mono, stereo or 5.1, whichever holds the soundtrack."""
    if len(tracks) > 1:
        return "5.1" if _are_labelled(tracks) and len({_place(one) for one in tracks}) > 2 else "stereo"
    channels = tracks[0].channels if tracks else 2
    return "5.1" if channels > 2 else "stereo" if channels == 2 else "mono"


def channel_shares(tracks: list[av.AudioStream], layout: str) -> dict[int, list[float]]:
    """By its index, how much of each of a master's mono tracks goes to each channel of `layout`."""
    if not _are_labelled(tracks):
        # Only left and right come in the same order everywhere. No dialogue can be lost from the centre.
        return {one.index: _SHARES[layout][min(number, 2)] for number, one in enumerate(tracks)}
    mixed_already = ("DL", "DR") if "FL" in map(_label, tracks) else ()
    return {one.index: _SHARES[layout][_place(one)] for one in tracks if _label(one) not in mixed_already}


def has_unnamed_channels(stream: av.AudioStream) -> bool:
    """Whether the channels have no layout. A mix-down could then drop the dialogue as the low-frequency channel."""
    return stream.channels > 2 and _label(stream) == "NONE"


def is_description(stream: Stream) -> bool:
    return bool(stream.disposition & _DESCRIPTION or _NAMED_DESCRIPTION.search(title_of(stream)))


def is_aside(stream: Stream) -> bool:
    """Whether a track of sound or subtitles is about the film, and not the film's own."""
    is_commentary = stream.disposition & Disposition.comment or _NAMED_COMMENTARY.search(title_of(stream))
    return bool(is_commentary) or is_description(stream)


def title_of(stream: Stream) -> str:
    """A track's title, from any of the tags that may hold it, or else empty."""
    names = {key.lower(): text for key, text in stream.metadata.items()}
    return names.get("title") or names.get("name") or names.get("handler_name", "")


def language_of(stream: Stream) -> str | None:
    return None if stream.language == "und" else stream.language


def _is_channel_beside(main: av.AudioStream, other: av.AudioStream) -> bool:
    """Whether two mono tracks are channels of one mix: alike in language, flags and coding, and no commentary."""

    def kind(stream: av.AudioStream) -> tuple[object, ...]:
        return stream.channels, stream.codec_context.name, stream.rate, stream.disposition & ~Disposition.default

    is_alike = kind(other) == kind(main) and language_of(other) in (language_of(main), None)
    return main.channels == 1 and is_alike and not is_aside(other)


def _are_labelled(tracks: list[av.AudioStream]) -> bool:
    """Whether the tracks say which is left and which is right. One with no label counts as the centre."""
    return {0, 1} <= {_place(one) for one in tracks}


def _label(stream: av.AudioStream) -> str:
    return stream.layout.channels[0].name


def _place(stream: av.AudioStream) -> int:
    return _SURROUND.get(_label(stream), 2)
