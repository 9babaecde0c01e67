"""W3C DAPT, the profile of TTML2 for dubbing and audio description scripts."""

from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement

from kinescribe.description import Cue, Description
from kinescribe.export.common.options import Options
from kinescribe.export.common.text import NO_GAP, as_xml, mentioned, names_of, one_line, source_name, worded_cues
from kinescribe.export.common.timecode import Timecode
from kinescribe.export.common.times import clock, said, seen

_TTML = "http://www.w3.org/ns/ttml"
_ROOT = {
    "xmlns": _TTML,
    "xmlns:ttm": f"{_TTML}#metadata",
    "xmlns:ttp": f"{_TTML}#parameter",
    "xmlns:daptm": f"{_TTML}/profile/dapt#metadata",
    "xmlns:ebuttm": "urn:ebu:tt:metadata",
    "xml:lang": "en",
    "ttp:contentProfiles": f"{_TTML}/profile/dapt1.0/content",
    "daptm:scriptType": "preRecording",
    "daptm:langSrc": "zxx",  # the source is a picture, in no language
}
_READ_OUT = ("Text reads: ", "Text: ")


def to_dapt(description: Description, options: Options) -> str:
    cues = sorted(worded_cues(description), key=said)
    represented = sorted({_represents(cue) for cue in cues}) or ["visual.nonText"]
    root = Element("tt", {**_ROOT, "daptm:scriptRepresents": " ".join(represented)})
    metadata = SubElement(SubElement(root, "head"), "metadata")
    if name := one_line(source_name(description)):
        SubElement(metadata, "ttm:title").text = name
        SubElement(metadata, "ebuttm:sourceMediaIdentifier").text = quote(source_name(description), errors="replace")
    _add_timecode(root, metadata, Timecode.of(description, options), options.start_timecode is not None)
    names = names_of(description)
    body = SubElement(root, "body")
    for number, cue in enumerate(cues, 1):
        begin, end = map(clock, said(cue))
        event = SubElement(
            body, "div", {"xml:id": f"e{number}", "begin": begin, "end": end, "daptm:represents": _represents(cue)}
        )
        for kind, note in _notes(cue, names).items():
            SubElement(event, "ttm:desc", {"daptm:descType": kind}).text = note
        # Words read from the picture aren't translated, which DAPT says by giving the text's own language.
        source = {"daptm:langSrc": _ROOT["xml:lang"]} if _represents(cue) == "visual.text" else {}
        SubElement(event, "p", source).text = one_line(cue.text)
    return as_xml(root)


def _represents(cue: Cue) -> str:
    return "visual.text" if cue.text.startswith(_READ_OUT) else "visual.nonText"


def _add_timecode(root: Element, metadata: Element, timecode: Timecode, has_origin: bool) -> None:
    """DAPT's times count from the first frame. It keeps that frame's timecode beside them, always with colons."""
    root.set("ttp:frameRate", str(timecode.count))
    if timecode.is_slowed:
        root.set("ttp:frameRateMultiplier", "1000 1001")
    if has_origin:
        SubElement(metadata, "daptm:daptOriginTimecode").text = timecode.at(0).replace(";", ":")


def _notes(cue: Cue, names: dict[str, str]) -> dict[str, str]:
    """A cue's `ttm:desc` notes. Its people go here, since `ttm:agent` would say that they speak the sentence."""
    notes = {
        "x-people": mentioned(cue, names),
        "x-seen": " ".join(map(clock, seen(cue))) if said(cue) != seen(cue) else "",
        "x-note": NO_GAP if cue.spoken is None else "",
        "x-checked": "yes" if cue.is_checked else "",
    }
    return {kind: note for kind, note in notes.items() if note}
