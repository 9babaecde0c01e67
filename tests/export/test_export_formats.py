"""Each format, read back by a parser that isn't ours, or by the format's own rules."""

import ast
import csv
import html
import itertools
import re
import runpy
import subprocess
import sys
from fractions import Fraction
from types import SimpleNamespace
from xml.etree import ElementTree

import motmetrics
import numpy as np
import pympi
import pysubs2
import pytest
import webvtt
from films import backdrop, write_film
from msgspec import UNSET
from takes import run
from ttconv import model as ttml
from ttconv.imsc import reader as ttml_reader

import kinescribe
from kinescribe import Cue, Description, Mention, Person, Source, Track, Word
from kinescribe.english.tagging import tagged
from kinescribe.export import FORMATS, Options, formats_for
from kinescribe.export.common.timecode import Timecode
from kinescribe.motion.actions import ACTIONS
from kinescribe.storage.files import sha256_of

TEXTS = [
    "<b>bold</b> &amp; </script> ]]> <00:00:01.000>",
    "00:00:05,000 --> 00:00:06,000",
    "=1+1",
    " @SUM(A1)",
    "\"double\", 'single', ''' and \\N {\\an8} #1#2",
    "two\r\n\r\nlines\u2028and\x00\x1b[2J\x85\ufffe controls",
    "李雷 مرحبا Zoë 🎬",
    "12",
]
DAPTM = "{http://www.w3.org/ns/ttml/profile/dapt#metadata}"
TTP = "{http://www.w3.org/ns/ttml#parameter}"


def plain(text):
    return " ".join(re.sub("[\0\x1b\ufffe]", " ", text).split())


def timed(text, start, end):
    edges = np.linspace(start, end, len(text.split()) + 1).round(3).tolist()
    return [Word(word, *span) for word, span in zip(text.split(), itertools.pairwise(edges), strict=True)]


def motion(*texts):
    cues = [
        Cue(f"c{n}", 2 * n + 1, 2 * n + 2.5, text, "wave", 0.9, {"side": "left"}, timed(text, 2 * n + 1, 2 * n + 2.5))
        for n, text in enumerate(texts)
    ]
    return Description(source=Source("take.bvh", None, "0" * 64, "motion", 20, 120), model="motion-1", cues=cues)


@pytest.fixture
def film():
    ann, bo = Mention((0, 3), "p1", "name", "t1"), Mention((0, 5), "p2", "label", "t2")
    return Description(
        source=Source("film.mp4", None, "0" * 64, "film", 80, 29.97003, width=640, height=360),
        model="film-1",
        cues=[
            Cue("c1", 1, 4, "Ann sits.", confidence=0.4, mentions=[ann], spoken=(60.06, 62.062), edited=True),
            Cue("c2", 2, 5, "Ann waves.", confidence=0.5, mentions=[ann], spoken=None),
            Cue("c3", 60, 64, "A man nods.", confidence=0.6, mentions=[bo], spoken=(61, 63)),
            Cue("c4", 70, 72, "Text reads: The End", spoken=(70, 72)),
            Cue("c5", 75, 76, " "),
        ],
        people=[Person("p1", "a woman", "Ann"), Person("p2", "a man")],
        tracks=[
            Track("t1", "p1", [(1.001, 0.1, 0.2, 0.1, 0.2), (1.335, 0.2, 0.2, 0.1, 0.4)]),
            Track("t2", "p2", [(1.001, 0.5, 0.5, 0.25, 0.25), (1.034, 0.5, 0.5, 0.25, 0.25)]),
            Track("t3", "p1", [(10.01, 0, 0, 0.5, 0.5)]),
        ],
        shots=[(0, 10), (10, 80)],
        dialogue=[(0, 59)],
    )


@pytest.fixture
def saved(tmp_path):
    def save(description, name, **options):
        kinescribe.save(description, tmp_path / name, **options)
        return tmp_path / name

    return save


def rows_of(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def events_of(path):
    """Start, end and text, as a TTML player has them."""
    body = ttml_reader.to_model(ElementTree.parse(path)).get_body()
    texts = ([node.get_text() for node in div.dfs_iterator() if isinstance(node, ttml.Text)] for div in body)
    return [(div.get_begin(), div.get_end(), "".join(text)) for div, text in zip(body, texts, strict=True)]


class Markers(list):
    def new(self, name):
        self.append(SimpleNamespace(name=name, frame=0))
        return self[-1]


class Action(dict):
    def __init__(self, name, frame_range):
        self.name, self.frame_range, self.pose_markers = name, frame_range, Markers()


def markers_of(path, monkeypatch, *actions):
    """Runs the script against the little of Blender that it uses. It gives the scene's markers."""

    class Scene(dict):
        timeline_markers, frame_start, render = Markers(), 1, SimpleNamespace(fps=24, fps_base=1)

    context = SimpleNamespace(scene=Scene(), view_layer=SimpleNamespace(objects=SimpleNamespace(active=None)))
    monkeypatch.setitem(sys.modules, "bpy", SimpleNamespace(context=context, data=SimpleNamespace(actions=actions)))
    for _ in range(2):  # the second run replaces the first one's markers
        runpy.run_path(str(path))
    return [(marker.frame, marker.name) for marker in context.scene.timeline_markers]


def test_webvtt_times_each_word(saved):
    description = motion("A person waves slowly.")
    (cue,) = webvtt.read(saved(description, "a.vtt"))
    assert cue.raw_text == "A <00:00:01.375>person <00:00:01.750>waves <00:00:02.125>slowly."
    assert cue.text == webvtt.read(saved(description, "b.vtt", format="plain-vtt"))[0].raw_text


def test_word_times_do_not_split_a_cue_in_pysubs2(saved):
    description = motion("Waves.", "Someone waves.", "A person waves.", "A person waves slowly.")
    assert [event.start for event in pysubs2.load(str(saved(description, "a.vtt")))] == [1000, 3000, 5000, 7000]


@pytest.mark.parametrize("change", [{"text": "A person nods."}, {"start": 1.8}, {"end": 1.6}])
def test_word_times_that_a_correction_outdated_are_left_out(saved, change):
    description = motion("A person waves.")
    for name, value in change.items():
        setattr(description.cues[0], name, value)
    assert webvtt.read(saved(description, "a.vtt"))[0].raw_text == description.cues[0].text
    assert "scene: words" not in pympi.Eaf(saved(description, "a.eaf")).tiers


@pytest.mark.parametrize("name", ["a.vtt", "a.srt"])
def test_a_films_subtitles_are_at_the_times_to_speak(film, saved, name):
    assert [(event.start, event.end, event.text) for event in pysubs2.load(str(saved(film, name)))] == [
        (2000, 5000, "[no gap] Ann waves."),
        (60060, 62062, "Ann sits."),
        (61000, 63000, "A man nods."),
        (70000, 72000, "Text reads: The End"),
    ]


def test_a_films_csv_is_the_script_from_export_and_the_table_from_save(film, saved, tmp_path):
    result = run("export", saved(film, "film.json"), "-o", tmp_path / "a.csv", "--start-timecode", "10:00:00:00")
    assert "29.97 fps drop-frame from 10:00:00;00" in result.stderr
    assert [list(row.values()) for row in rows_of(tmp_path / "a.csv")] == [
        ["1", "10:00:02;00", "10:00:05;00", "00:00:03;00", "Ann waves.", "Ann", "", "", "no gap"],
        ["2", "10:01:00;02", "10:01:02;02", "00:00:02;00", "Ann sits.", "Ann", "60", "yes", ""],
        ["3", "10:01:01;00", "10:01:03;00", "00:00:02;00", "A man nods.", "a man", "90", "", "overlaps cue 2"],
        ["4", "10:01:10;00", "10:01:12;00", "00:00:02;00", "Text reads: The End", "", "120", "", ""],
    ]
    run("export", tmp_path / "film.json", "-o", tmp_path / "b.csv")
    assert rows_of(tmp_path / "b.csv")[0]["timecode_in"] == "00:00:02;00"
    assert saved(film, "c.csv").read_text().splitlines()[:3] == [
        "start,end,text,confidence,people,spoken_start,spoken_end,note",
        "1,4,Ann sits.,0.4,p1,60.06,62.062,",
        "2,5,Ann waves.,0.5,p1,,,no gap",
    ]
    assert saved(film, "d.csv", start_timecode="10:00:00;00").read_bytes() == (tmp_path / "a.csv").read_bytes()


@pytest.mark.parametrize(
    ("fps", "non_drop", "rate", "dropped"),
    [
        (29.97, False, Fraction(30000, 1001), 2),
        (29.97, True, Fraction(30000, 1001), 0),
        (119.88, False, Fraction(60000, 1001), 4),
        (23.976, False, Fraction(24000, 1001), 0),
        (30, False, 30, 0),
        (100, False, 50, 0),
    ],
)
def test_timecode_counts_as_a_recorder_does(film, fps, non_drop, rate, dropped):
    film.source.fps = fps
    timecode = Timecode.of(film, Options(start_timecode="23:50:00:00", non_drop=non_drop))
    minutes = [(23, minute) for minute in range(50, 60)] + [(0, 0), (0, 1)]
    numbers = [
        (*minute, second, frame)
        for minute, second, frame in itertools.product(minutes, range(60), range(round(rate)))
        if second or frame >= dropped or minute[1] % 10 == 0
    ]
    for frame, number in enumerate(numbers):
        if number[2] in (0, 59):
            label = ("{:02}:{:02}:{:02};{:02}" if dropped else "{:02}:{:02}:{:02}:{:02}").format(*number)
            assert timecode.at(round(1000 * frame / rate)) == label


def test_dapt_keeps_the_profiles_rules(film, saved):
    path = saved(film, "a.ttml", start_timecode="10:00:00:00")
    assert [(float(start), float(end), text) for start, end, text in events_of(path)] == [
        (2, 5, "Ann waves."),
        (60.06, 62.062, "Ann sits."),
        (61, 63, "A man nods."),
        (70, 72, "Text reads: The End"),
    ]
    root = ElementTree.parse(path).getroot()
    assert {key.removeprefix(TTP): value for key, value in root.items() if key.startswith(TTP)} == {
        "contentProfiles": "http://www.w3.org/ns/ttml/profile/dapt1.0/content",
        "frameRate": "30",
        "frameRateMultiplier": "1000 1001",
    }
    assert (root.get(f"{DAPTM}scriptType"), root.findtext(f".//{DAPTM}daptOriginTimecode")) == (
        "preRecording",
        "10:00:00:00",
    )
    events = root.findall(".//{*}div")
    assert len({event.attrib["{http://www.w3.org/XML/1998/namespace}id"] for event in events}) == 4
    assert [event.get(f"{DAPTM}represents") for event in events] == ["visual.nonText"] * 3 + ["visual.text"]
    sources = [event.find("{*}p").get(f"{DAPTM}langSrc", root.get(f"{DAPTM}langSrc")) for event in events]
    assert sources == ["zxx"] * 3 + ["en"]
    assert root.get(f"{DAPTM}scriptRepresents") == "visual.nonText visual.text"
    notes = [{note.get(f"{DAPTM}descType"): note.text for note in event.findall("{*}desc")} for event in events]
    assert notes[0] == {"x-people": "Ann", "x-note": "no gap"}
    assert notes[1] == {"x-people": "Ann", "x-seen": "00:00:01.000 00:00:04.000", "x-checked": "yes"}


def test_elan_has_tiers_for_each_person_with_no_overlap(film, saved):
    document = pympi.Eaf(saved(film, "a.eaf"))
    tiers = {name: [one[:3] for one in document.get_annotation_data_for_tier(name)] for name in document.tiers}
    assert tiers["Ann"] == [(1000, 4000, "Ann sits.")] and tiers["Ann (2)"] == [(2000, 5000, "Ann waves.")]
    assert tiers["Ann: checked"] == [(1000, 4000, "yes")] and "Ann: confidence" not in tiers
    assert tiers["Ann (2): note"] == [(2000, 5000, "no gap")]
    assert tiers["Ann: on screen"] == [(1001, 1335, "t1"), (10010, 10011, "t3")]
    assert tiers["spoken (2)"] == [(61000, 63000, "A man nods.")]
    assert tiers["scene"] == [(70000, 72000, "Text reads: The End")]
    assert (len(tiers["shots"]), len(tiers["dialogue"])) == (2, 1)
    assert document.media_descriptors[0]["MEDIA_URL"].endswith("/film.mp4")


def test_elan_has_words_and_facts_under_their_cue(saved):
    document = pympi.Eaf(saved(motion("Someone waves."), "a.eaf"))
    assert document.get_annotation_data_for_tier("scene: words") == [(1000, 1750, "Someone"), (1750, 2500, "waves.")]
    assert document.get_annotation_data_for_tier("scene: side") == [(1000, 2500, "left", "Someone waves.")]


def test_humanml3d_lines(saved):
    assert saved(motion("A person waves their left hand twice."), "a.txt").read_text() == (
        "A person waves their left hand twice.#"
        "a/DET person/NOUN wave/VERB their/PRON left/ADJ hand/NOUN twice/ADV#1.0#2.5\n"
    )


@pytest.mark.parametrize(
    ("times", "stretch", "written"),
    [
        ((0, 20), UNSET, "#0.0#0.0"),
        ((0.03, 19.97), UNSET, "#0.0#0.0"),
        ((0, 19), UNSET, "#0.0#19.0"),
        ((1, 20), UNSET, "#1.0#20.0"),
        ((0, 19.95), (0, 19.95), "#0.0#19.95"),
    ],
)
def test_humanml3d_gives_a_whole_take_no_times(saved, times, stretch, written):
    description = motion("A person walks.")
    (description.cues[0].start, description.cues[0].end), description.source.stretch = times, stretch
    assert saved(description, "a.txt").read_text().endswith(f"VERB{written}\n")


@pytest.mark.parametrize("format", ["table", "script"])
@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_is_a_formula_with_any_separator(film, saved, format, separator):
    texts = [
        "a;=1+1",
        "a; +1;-2",
        "a\t=1",
        "a\n@SUM(A1)",
        "a\r=1",
        'a;"=1+1"',
        "a,=1",
        ";\t\n=1",
        "He waits; she goes.",
    ]
    film.cues = [Cue(f"c{n}", n, n + 1, text, mentions=film.cues[0].mentions) for n, text in enumerate(texts)]
    film.people[0].name = "Ann;=2"
    path = saved(film, "a.csv", format=format)
    with path.open(newline="", encoding="utf-8-sig") as file:
        cells = [cell.strip() for row in csv.reader(file, delimiter=separator) for cell in row]
    assert [cell for cell in cells if cell.startswith(tuple("=+-@"))] == []
    assert [row["text"].replace("'", "").split() for row in rows_of(path)] == [text.split() for text in texts]
    assert ',"He waits; she goes.",' in path.read_text()


@pytest.mark.parametrize(
    ("sentence", "tokens"),
    [
        ("The man sat down, then stood up.", "the/DET man/NOUN sit/VERB down/ADP then/ADV stand/VERB up/ADP"),
        ("She punches with both arms.", "she/PRON punch/VERB with/ADP both/DET arm/NOUN"),
        ("A person turns to the left.", "a/DET person/NOUN turn/VERB to/ADP the/DET left/NOUN"),
    ],
)
def test_tags_and_base_forms(sentence, tokens):
    assert " ".join(map("/".join, tagged(sentence, [one.phrase.split()[0] for one in ACTIONS.values()]))) == tokens


def boxes_of(path):
    table = motmetrics.io.loadtxt(str(path), fmt="mot15-2D")
    return dict(zip(table.index, table[["X", "Y", "Width", "Height"]].to_numpy().tolist(), strict=True))


def test_mot_has_a_box_on_every_frame(film, saved):
    boxes = boxes_of(saved(film, "a.txt"))
    assert sorted(boxes) == sorted([*((frame, 1) for frame in range(31, 42)), (31, 2), (32, 2), (301, 3)])
    assert boxes[31, 1] == [64, 72, 64, 72]
    assert boxes[36, 1] == pytest.approx([96, 72, 64, 108], abs=0.1)
    assert (301, 1) in boxes_of(saved(film, "b.txt", format="mot-people"))


def test_mot_never_has_one_id_twice_in_a_frame(film, saved):
    film.tracks[1].person = "p1"
    assert [number for frame, number in boxes_of(saved(film, "a.txt", format="mot-people")) if frame == 31] == [1, 3]


def test_mot_reads_the_size_and_uneven_frames_from_the_film(film, saved, tmp_path):
    film.source.width = film.source.height = UNSET
    film.tracks = [Track("t1", "p1", [(0.1, 0.5, 0.5, 0.25, 0.25), (1.0, 0.5, 0.5, 0.25, 0.25)])]
    missing = run("export", saved(film, "film.json"), "-o", tmp_path / "a.txt")
    assert missing.exit_code == 1 and "no picture size" in missing.stderr and "--source" in missing.stderr
    path = write_film(tmp_path / "film.mp4", [backdrop(0)] * 5, times=[0, 0.05, 0.1, 1.0, 1.05], rotation=90)
    film.source.sha256 = sha256_of(path)
    run("export", saved(film, "found.json"), "-o", tmp_path / "a.txt")
    assert boxes_of(tmp_path / "a.txt") == {(3, 1): [90, 160, 45, 80], (4, 1): [90, 160, 45, 80]}


@pytest.mark.parametrize(("frame_range", "frame"), [((1, 2400), 121), ((0, 479.8), 24)])
def test_blender_markers_follow_the_imported_animation(saved, monkeypatch, frame_range, frame):
    action = Action("Action", frame_range)
    assert markers_of(saved(motion("Someone waves."), "a.py"), monkeypatch, action) == []
    assert [(marker.frame, marker.name) for marker in action.pose_markers] == [(frame, "Someone waves.")]


def test_blender_markers_go_on_the_scene_where_no_action_is_the_takes(saved, monkeypatch):
    other = Action("Action", (5, 7))
    assert markers_of(saved(motion("Someone waves."), "a.py"), monkeypatch, other) == [(25, "Someone waves.")]
    assert other.pose_markers == []


def test_a_sentence_stays_text(saved, monkeypatch):
    description, wanted = motion(*TEXTS), list(map(plain, TEXTS))
    for name in ("vtt", "plain-vtt"):
        assert [html.unescape(cue.text) for cue in webvtt.read(saved(description, "a.vtt", format=name))] == wanted
    as_seen = str.maketrans("\uff5b\uff5d", "{}", "\u2060")
    assert [event.plaintext.translate(as_seen) for event in pysubs2.load(str(saved(description, "a.srt")))] == wanted
    assert [text for *_, text in events_of(saved(description, "a.ttml"))] == wanted
    assert [one[2] for one in pympi.Eaf(saved(description, "a.eaf")).get_annotation_data_for_tier("scene")] == wanted
    assert [name for _, name in markers_of(saved(description, "a.py"), monkeypatch)] == wanted
    for name in ("table", "script"):
        cells = [row["text"] for row in rows_of(saved(description, "a.csv", format=name))]
        assert [plain(cell.removeprefix("'")) for cell in cells] == wanted and cells[2][0] == cells[3][0] == "'"
    lines = [line.split("#") for line in saved(description, "a.txt").read_text("utf-8").splitlines()]
    assert [sentence.replace("\uff03", "#") for sentence, *_ in lines] == wanted
    for _, tokens, start, end in lines:
        assert float(start) < float(end) and all(len(token.split("/")) == 2 for token in tokens.split(" "))


@pytest.mark.parametrize("text", TEXTS)
def test_a_name_and_a_file_name_stay_text(film, saved, text):
    film.people[0].name = text
    file_name = re.sub(r"[/\\\0]", "", text) + ".mp4"
    film.source.path = f"films/{file_name}"
    assert rows_of(saved(film, "a.csv", format="script"))[0]["people"].removeprefix("'") == plain(text)
    assert not rows_of(saved(film, "a.csv", format="script"))[0]["people"].startswith(("=", "@"))
    root = ElementTree.parse(saved(film, "a.ttml"))
    assert (root.findtext(".//{*}desc"), root.findtext(".//{*}title")) == (plain(text), plain(file_name))
    assert pympi.Eaf(saved(film, "a.eaf")).get_annotation_data_for_tier(plain(text))[0][2] == "Ann sits."
    *_, call = ast.parse(saved(film, "a.py").read_text()).body
    assert ast.literal_eval(call.value.args[1].keywords[0].value)["name"] == plain(file_name)


def test_an_empty_description_is_an_empty_file_of_each_kind(film, saved):
    film.cues, film.tracks, film.shots, film.dialogue = [], [], [], []
    for description in (film, motion()):
        path = {
            one.name: saved(description, one.name + one.suffix, format=one.name) for one in formats_for(description)
        }
        assert len(webvtt.read(path["vtt"])) == 0
        assert rows_of(path["table"]) == rows_of(path["script"]) == events_of(path["dapt"]) == []
        assert not pympi.Eaf(path["elan"]).tiers
        assert path["srt"].read_text() == path["mot" if description is film else "humanml3d"].read_text() == ""


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("a.doc", "end its name with .json, .vtt"),
        ("a.txt --format nope", "choose from json, vtt"),
        ("a.txt --format humanml3d", "is for motion capture"),
        ("a.vtt --start-timecode 10:00:00:00", "has no timecode"),
        ("a.csv --start-timecode ten", "write it like"),
        ("a.csv --start-timecode 00:01:00:00", "ask for non-drop"),
        ("a.csv --start-timecode 00:00:00:30", "no timecode 00:00:00:30"),
        ("a.csv --start-timecode 24:00:00:00", "no timecode 24"),
        ("a.csv --start-timecode 01:00:00;00 --timecode-rate 25", "use colons"),
        ("a.csv --timecode-rate nan", "from 1 to 60"),
        ("film.json", "also an input"),
        ("film.mp4 --format srt", "also an input"),
        ("a.txt --source film.mp4", "not the file that was described"),
    ],
)
def test_a_wrong_request_gets_one_line_and_writes_nothing(film, saved, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "film.mp4").write_text("picture")
    before = {path: path.read_bytes() for path in (saved(film, "film.json"), tmp_path / "film.mp4")}
    result = run("export", "film.json", "-o", *arguments.split())
    (line,) = result.stderr.splitlines()
    assert result.exit_code and cause in line
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_times_out_of_order_name_the_cue(film, saved, tmp_path):
    film.cues[1].end = 1
    result = run("export", saved(film, "film.json"), "-o", tmp_path / "a.srt")
    assert result.exit_code == 1 and "film.json: cue c2 runs from 2 to 1 s" in result.stderr


def test_a_take_must_be_described_first(bvh, tmp_path):
    assert "first run kinescribe describe" in run("export", bvh, "-o", tmp_path / "a.srt").stderr


def test_writers_load_on_first_use():
    code = "import sys, kinescribe.export; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "kinescribe.export.formats" in loaded
    assert not {f"kinescribe.export.{one.writer.partition(':')[0]}" for one in FORMATS} & set(loaded)
