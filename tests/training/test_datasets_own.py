"""The user's own folder: its table as people save it, its examples and its splits."""

import shutil
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
import writers
from data_sets import own_folder, play, write_table
from takes import account, describe_positions

from kinescribe import InputError
from kinescribe.motion.readers import Given
from kinescribe.motion.text.timed import Timed
from kinescribe.performer import to_bvh
from kinescribe.training.motion.datasets import kind_of, read_examples
from kinescribe.training.motion.datasets.own.examples import joined
from kinescribe.training.motion.datasets.own.folder import OwnData, body_of
from kinescribe.training.motion.datasets.own.row import Row

CLEAN = """file,sentence,start,end
takes/Walk.bvh,"A person walks, fast.",1,3.5
takes/Walk.bvh,A person waves.,4.5,7
kick.bvh,A person kicks.,,
"""


@pytest.fixture(scope="module")
def files():
    return {"takes/Walk.bvh": to_bvh(play(["walk", "wave"]).posed), "kick.bvh": to_bvh(play(["kick"]).posed)}


@pytest.fixture
def folder(files, tmp_path):
    (tmp_path / "studio" / "takes").mkdir(parents=True)
    for name, text in files.items():
        (tmp_path / "studio" / name).write_text(text)
    return tmp_path / "studio"


def read(folder, text, **options):
    (folder / "notes.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_examples(folder, **options)[0]


def summary(examples):
    return [(one.name, one.sentences, len(one.body.positions), one.by_people, one.segments) for one in examples]


def test_a_timed_row_is_an_example_and_the_rows_make_a_whole(folder):
    examples = read(folder, CLEAN)
    segments = [Timed("walk", 1, 3.5), Timed("wave", 4.5, 7)]
    assert summary(examples)[:3] == [
        ("takes/Walk.bvh@1-3.5", ["A person walks, fast."], 75, True, []),
        ("takes/Walk.bvh@4.5-7", ["A person waves."], 75, True, []),
        ("takes/Walk.bvh", ["A person walks, fast then waves."], 253, False, segments),
    ]
    seen = [account(describe_positions(one.body.positions)) for one in examples]
    walk, wave = ("walk", None), ("wave", "left")
    assert seen == [[walk], [wave], [walk, wave], [("kick", "right")]]


def test_rows_with_the_same_times_are_references_and_a_written_whole_is_kept(folder):
    examples = read(
        folder,
        "file,sentence,start,end,action\nwalk,he waves,4.5,7,Greet\nwalk,he walks,1,3.5,\nwalk,he strolls,1.0,3.50,\n"
        "walk,he walks and waves,,,\nwalk,he comes to say hello,0,8.5,\n",
    )
    assert [one.sentences for one in examples] == [
        ["he walks", "he strolls"],
        ["he waves"],
        ["he walks and waves", "he comes to say hello"],
    ]
    assert examples[2].by_people
    assert examples[2].segments == [Timed("walk", 1, 3.5), Timed("greet", 4.5, 7)]


def test_a_segments_action_is_in_base_form_unless_it_is_the_users_own(folder):
    rows = "walk,a,1,2,Sitting_down\nwalk,b,2,3,crane kick\nwalk,he is jogging,3,4,\nwalk,all is quiet,4,5,\n"
    (folder / "notes.csv").write_text("file,text,start,end,action\n" + rows)
    examples, notes = read_examples(folder)
    assert [segment.action for segment in examples[-1].segments] == ["sit down", "crane kick", "jog"]
    assert notes[-1].endswith("sentences with no action word, and no action given: 1 (line 5)")


SEMICOLONS = CLEAN.replace(",", ";").replace("; ", ", ")
AS_SAVED = {
    "semicolons and decimal commas": SEMICOLONS.replace(".5", ",5"),
    "tabs": SEMICOLONS.replace(";", "\t").replace('"', ""),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "synonyms": CLEAN.replace("file,sentence,start,end", " File Name , CAPTION,Start time (s),endTime"),
    "in and out": CLEAN.replace("file,sentence,start,end", "Take,Description,In,Out"),
    "title and blank rows": "sep=,\nShoot of 3 May, all files\n,,,\n" + CLEAN.replace("\n", "\n\n,,,\n"),
    "spaces": CLEAN.replace('bvh,"', 'bvh , "').replace('",1,', '" , 1 , '),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "short rows": CLEAN.replace(",,", ""),
    "a line break in a cell": CLEAN.replace(", fast", ",\nfast"),
    "repeated header": CLEAN.replace("kick.bvh", "file,sentence,start,end\nkick.bvh"),
    "backslashes": CLEAN.replace("takes/", ".\\takes\\"),
    "letter case": CLEAN.replace("takes/Walk.bvh", "TAKES/walk.BVH", 1),
    "no extension": CLEAN.replace(".bvh", ""),
    "no folder": CLEAN.replace("takes/", ""),
    "another machine's path": CLEAN.replace("takes/", "D:\\mocap\\takes\\").replace("kick.", "studio/kick."),
    "clock times": CLEAN.replace("1,3.5", '0:01,"00:00:03,500"').replace("4.5,7", "0:04.5,7 s"),
    "clips as labels": "clip," + CLEAN.replace("\n", "\na,", 1).replace("5\n", "5\nb,").replace("7\n", "7\nc,"),
}


@pytest.mark.parametrize("text", AS_SAVED.values(), ids=AS_SAVED)
def test_a_table_as_people_save_it_gives_the_same_examples(folder, text):
    assert summary(read(folder, text)) == summary(read(folder, CLEAN))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("kick.bvh", "jump.bvh"), "line 4 names 'jump.bvh', which is not"),
        (CLEAN.replace("kick.bvh", "other/kick.bvh"), "line 4 names 'other/kick.bvh', which is not"),
        ("title\n\n" + CLEAN.replace(", fast", "\nfast").replace("4.5,7", "4.5,70"), "line 6 has a time of 70 s"),
        (CLEAN.replace("4.5,7", "8.4,"), "line 3 has a time of 8.4 s, but Walk.bvh lasts 8.43 s"),
        (CLEAN.replace("4.5,7", "7,4.5"), "line 3 runs from 7 s to 4.5 s"),
        (CLEAN.replace("4.5", "-1"), "line 3 has '-1' as its start"),
        (CLEAN.replace("4.5", "nan"), "line 3 has 'nan' as its start"),
        (CLEAN.replace("4.5", "00:00:04:12"), "line 3 has '00:00:04:12' as its start"),
        (CLEAN.replace('"', ""), "line 2 has more cells than the header"),
        (CLEAN.replace('fast."', "fast."), "line 2 has a quotation mark"),
        (CLEAN.replace("A person kicks.", ""), "line 4 has no sentence"),
        (CLEAN.replace("kick.bvh", ""), "line 4 has no file"),
        (CLEAN.replace("kicks", "kicks " * 300), "line 4 has more than the limit of 200 words"),
        (CLEAN.replace("start,end", "start,duration"), "none for the end"),
        (CLEAN.replace("start,end", "start_frame,end_frame"), "'start_frame'; give them in seconds"),
        (CLEAN.replace("start,end", "start (ms),end (ms)"), "give them in seconds"),
        ("file,sentence,split\nkick,he kicks,holdout\n", "line 2 has the split 'holdout'"),
        ("file,sentence,split\nkick,he kicks,train\nkick,a kick,test\n", "line 2 and line 3 put the same motion"),
        ("file,sentence\n", "has no sentences"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_faulty_table_is_named_with_its_line(folder, text, cause):
    with pytest.raises(InputError, match=rf"notes\.csv: .*{cause}"):
        read(folder, text)


def test_a_name_that_fits_two_files_is_refused(folder):
    shutil.copy(folder / "kick.bvh", folder / "kick.fbx")
    with pytest.raises(InputError, match=r"line 2 names 'kick', which could be kick\.bvh, kick\.fbx"):
        read(folder, "file,text\nkick,he kicks\n")


def test_a_damaged_file_is_named_unless_its_split_is_not_wanted(folder):
    (folder / "kick.bvh").write_text("HIERARCHY")
    text = "file,sentence,split\nkick,he kicks,Test\nwalk,he walks,\n"
    assert [one.split for one in read(folder, text, splits=["train"])] == ["train"]
    with pytest.raises(InputError, match=r"kick\.bvh: "):
        read(folder, text)


def test_the_table_is_told_from_motion_and_from_a_second_table(folder, routine, monkeypatch):
    (folder / "a.csv").write_text(writers.named_table(routine))
    text = "motion,text 1,text 2,remarks\na,he waves,he greets,good\n"
    assert [(one.name, one.sentences) for one in read(folder, text)] == [("a.csv", ["he waves", "he greets"])]
    assert OwnData.read(folder).takes() == [folder / "a.csv"]
    (folder / "old.csv").write_text(CLEAN)
    with pytest.raises(InputError, match=r"several tables of sentences \(notes.csv, old.csv\)"):
        read_examples(folder)
    monkeypatch.chdir(folder)
    examples, notes = read_examples((folder / "notes.csv").relative_to(folder))
    assert [one.name for one in examples] == ["a.csv"]
    assert "ignored the columns 'remarks'" in notes


def test_the_rows_are_given_as_written(folder):
    (folder / "notes.csv").write_text("file,sentence,start,end,action,actor\n\nkick,He kicks.,1,,Kick,Ann\n")
    (row,) = OwnData.read(folder).rows
    assert row == Row(folder / "kick.bvh", "He kicks.", "line 3", 1, None, "kick", "Ann")
    assert account(describe_positions(body_of(row).positions)) == [("kick", "right")]


def test_a_clip_and_a_performer_are_picked_from_a_file_of_several(tmp_path):
    kick, wave = (writers.Armature.of(play([action]).posed) for action in ("kick", "wave"))
    (tmp_path / "rig.glb").write_bytes(writers.glb(*writers.gltf({"Rig|One": [kick], "Rig|Two": [wave]})))
    walk = writers.mvnx(play(["walk"]).posed)
    jump = writers.mvnx(play(["jump"]).posed)
    (tmp_path / "pair.mvnx").write_text(walk[: walk.rindex("</mvnx>")] + jump[jump.index("<subject") :])
    examples = read(tmp_path, "file,text,clip,performer\nrig,a,two,\nrig,b,One,\npair,c,,P2\npair,d,,p1\n")
    seen = [account(describe_positions(one.body.positions))[0][0] for one in examples]
    assert seen == ["wave", "kick", "jump", "walk"]
    assert len({one.name for one in examples}) == 4
    with pytest.raises(InputError, match=r"holds the clips Rig\|One, Rig\|Two; name one in the clip column of line 2"):
        read(tmp_path, "file,text\nrig,a\n")
    with pytest.raises(InputError, match="several performers"):
        read(tmp_path, "file,text\npair,a\n")


def test_the_rate_is_passed_on_and_lost_capture_is_not_learned(tmp_path):
    joints = writers.in_layout(play(["walk", "wave"]).posed, "kinect")
    joints[135:210] = np.nan
    np.save(tmp_path / "a.npy", joints)
    (tmp_path / "a.csv").write_text("file,text,start,end\na,he walks,2,10\na,he waves,10,14\n")
    examples, notes = read_examples(tmp_path, given=Given(15, "kinect"))
    assert [one.name for one in examples] == ["a.npy@2-10", "a.npy"]
    assert examples[0].body.gaps == [pytest.approx((7, 8))]
    assert "skipped stretches in which the capture was mostly lost: 1 (a.npy@10-14)" in notes


def test_a_long_take_is_joined_a_minute_at_a_time(folder):
    rows = "".join(f"walk,he walks,{start},{start + 25}\n" for start in (10, 40, 70, 100, 130))
    wholes = [one for one in read(folder, "file,text,start,end\n" + rows, given=Given(1.5)) if not one.by_people]
    assert [one.name for one in wholes] == ["takes/Walk.bvh@10-65", "takes/Walk.bvh@70-125"]
    assert wholes[1].segments == [Timed("walk", 0, 25), Timed("walk", 30, 55)]


def test_a_take_that_is_split_by_time_has_no_whole(folder):
    text = "file,text,start,end,split\nwalk,he walks,1,2,train\nwalk,he walks,2,3,train\nwalk,he waves,4,7,val\n"
    assert [(one.split, one.by_people) for one in read(folder, text)] == [("train", True)] * 2 + [("validation", True)]


def test_joined_sentences_keep_the_order_of_things():
    stretches = [(0, 4, "A man walks."), (1, 3, "He waves."), (4, 5, "Then he slowly sits."), (5, 6, "The arms drop.")]
    assert joined(stretches) == "A man walks and meanwhile waves then slowly sits then the arms drop."


def splits_of(folder, count, performers=0, seed=0):
    text = to_bvh(play([]).posed)
    for number in range(count):
        (folder / f"{number}.bvh").write_text(text)
    rows = [
        {"file": number, "text": "he stands", "actor": f"s{number % performers}" if performers else ""}
        for number in range(count)
    ]
    examples, _ = read_examples(write_table(folder / "all.csv", rows), seed=seed)
    return [one.split for one in examples]


@pytest.mark.parametrize(
    ("count", "performers", "sizes"),
    [
        (1, 0, (1, 0, 0)),
        (9, 0, (9, 0, 0)),
        (10, 0, (9, 1, 0)),
        (12, 3, (12, 0, 0)),
        (30, 0, (24, 3, 3)),
        (50, 1, (50, 0, 0)),
        (50, 5, (30, 10, 10)),
    ],
)
def test_a_small_folder_keeps_nearly_everything_for_training(tmp_path, count, performers, sizes):
    counts = Counter(splits_of(tmp_path, count, performers))
    assert (counts["train"], counts["validation"], counts["test"]) == sizes


def test_the_split_is_seeded_and_keeps_a_performer_on_one_side(tmp_path):
    splits = splits_of(tmp_path, 30, performers=10)
    assert splits[:10] == splits[10:20] == splits[20:]
    assert Counter(splits[:10]) == {"train": 8, "validation": 1, "test": 1}
    assert splits == splits_of(tmp_path, 30, 10) != splits_of(tmp_path, 30, 10, seed=1)


def test_a_folder_is_read_without_torch(tmp_path):
    assert kind_of(own_folder(tmp_path, 2, length=2, timed=True)) == "own"
    code = (
        "import sys, pathlib; from kinescribe.training.motion.datasets import read_examples;"
        "print(len(read_examples(pathlib.Path(sys.argv[1]))[0]), 'torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True) == "6 False\n"
