// What the timeline shows: lanes of labelled blocks.
import { colourOfAction, LEFT, MUTED, paintOf, RIGHT, WARNING } from "colours";
import { called, dialogue, hasNoGap, isFilm, shots, state, undescribed } from "store";

const MOST_ROWS = 3;
const GREYS = ["#566176", "#414b5d"];

// Each lane has a name, rows of one height, and blocks with a start, an end and a row.
export function lanes() {
  let top = 0;
  return [...(isFilm ? filmLanes() : motionLanes()), ...repetitionLanes()].map(([name, height, blocks]) => {
    const lane = { name, top, height, blocks, rows: stack(blocks) };
    top += lane.rows * (height + 2) + 4;
    return { ...lane, bottom: top };
  });
}

function filmLanes() {
  const colour = (cue) => (hasNoGap(cue) ? WARNING : paintOf(cue.mentions[0]?.person));
  const seen = (cue) => ({
    ...timesOf(cue),
    cue,
    colour: colour(cue),
    text: `${hasNoGap(cue) ? "No gap: " : ""}${cue.text}`,
    isHatched: hasNoGap(cue),
  });
  const spoken = (cue) => ({ start: cue.spoken[0], end: cue.spoken[1], colour: colour(cue), speaks: cue });
  const title = "Much moves here, and the draft says nothing";
  const blanks = undescribed().map(([start, end]) => ({ start, end, colour: WARNING, isHatched: true, title }));
  return [
    ["Shots", 12, shots.map(([start, end], at) => ({ start, end, colour: GREYS[at % 2] }))],
    ["Dialogue", 12, dialogue.map(([start, end]) => ({ start, end, colour: "#c7cedb" }))],
    ["Spoken", 12, state.cues.filter((cue) => cue.spoken).map(spoken)],
    ["Seen", 22, state.cues.map(seen)],
    ...(blanks.length ? [["To write", 12, blanks]] : []),
  ];
}

function motionLanes() {
  const who = (cue) => (state.people.size > 1 && cue.mentions.length ? ` · ${called(cue.mentions[0].person)}` : "");
  const action = (cue) => ({
    ...timesOf(cue),
    cue,
    colour: colourOfAction(cue.action),
    text: (cue.action ?? cue.text) + who(cue),
  });
  const words = (cue) =>
    cue.words.map((word) => ({ ...timesOf(word), colour: GREYS[1], text: word.text, isDark: true, word, under: cue }));
  return [
    ["Actions", 28, state.cues.map(action)],
    ["Words", 20, state.cues.flatMap(words)],
  ];
}

// Each repetition, or step, has its number and the colour of its side. With none, there is no lane.
function repetitionLanes() {
  const blocks = state.cues.flatMap((cue) =>
    (cue.repetitions ?? []).map((one, at) => ({
      ...timesOf(one),
      colour: { left: LEFT, right: RIGHT }[one.side] ?? MUTED,
      text: String(at + 1),
      title: [`${cue.action} ${at + 1}`, one.side, one.angle && `${one.joint} ${one.angle.join("° to ")}°`]
        .filter(Boolean)
        .join(", "),
      word: one,
      under: cue,
    })),
  );
  return blocks.length ? [["Repeats", 16, blocks]] : [];
}

const timesOf = ({ start, end }) => ({ start, end });

// Gives each block the first row that is free, and returns how many rows that took. A cue's words stay on one row.
function stack(blocks) {
  const [busyUntil, rowOf] = [[0], new Map()];
  for (const block of blocks) {
    const whole = block.under ?? block;
    if (!rowOf.has(whole)) {
      const free = busyUntil.findIndex((end) => end <= whole.start + 0.01);
      const row =
        free >= 0 ? free : busyUntil.length < MOST_ROWS ? busyUntil.length : busyUntil.indexOf(Math.min(...busyUntil));
      busyUntil[row] = Math.max(busyUntil[row] ?? 0, whole.end);
      rowOf.set(whole, row);
    }
    block.row = rowOf.get(whole);
  }
  return busyUntil.length;
}
