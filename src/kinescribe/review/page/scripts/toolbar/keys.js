// The keys that work anywhere on the page, and their list in the help.
import { $, element } from "dom";
import { add, confirm, edit, hasUnsentChanges, remove } from "editor";
import { headsAt } from "film";
import { redo, save, undo } from "header";
import { tell } from "messages";
import { player, toggle } from "player";
import { ignoreWhileHeld } from "repeats";
import { hear, toDoubtful, toNeighbour, toUnfit } from "steps";
import { called, chosenCue, cuesAt, dialogue, isEditable, isFilm, shots } from "store";
import { isShowing } from "tabs";
import { nudge } from "transport";
import { aloud } from "wording";

const way = (event) => (event.shiftKey ? -1 : 1);
const REPEATING = new Set(["arrowleft", "arrowright", "j", "l"]);

const withCue = (act, find) => () => (find() ? act(find()) : tell("Choose a sentence first."));
// Only a key that shows what it acts on, and changes nothing yet, may take the sentence at the playhead.
const chosenOrHere = () => chosenCue() ?? cuesAt(player.time).at(-1);

// No key changes a sentence that is out of sight, or one that is being typed.
const changing = (act) => () => {
  if (!isShowing("cues")) tell("That key is for sentences, so show Sentences first.");
  else if (hasUnsentChanges()) tell("Save or cancel the open sentence first.", true);
  else act();
};

// How it is shown, what it does, and an action for each key.
const KEYS = [
  ["Space, K", "Play or pause", { " ": toggle, k: toggle }],
  [
    "← →",
    "A frame back or on; with Shift, a second",
    { arrowleft: (e) => nudge(-1, e.shiftKey), arrowright: (e) => nudge(1, e.shiftKey) },
  ],
  ["J, L", "The sentence before, or after", { j: () => toNeighbour(-1), l: () => toNeighbour(1) }],
  ["↑ ↓", "In the list: from sentence to sentence", {}],
  ["← →", isFilm ? "In the list: from name to name, showing the head" : "In the list: from word to word", {}],
  ["R", "Play the chosen sentence", { r: withCue(hear, chosenOrHere) }],
  ["W", "Say what is here", { w: sayWhatIsHere }],
  ["U", "The next least sure; with Shift, back", { u: (event) => toDoubtful(way(event)) }],
  isFilm && ["G", "The next with no gap; with Shift, back", { g: (event) => toUnfit(way(event)) }],
  isEditable && ["E", "Edit the chosen sentence", { e: changing(withCue(edit, chosenOrHere)) }],
  isEditable && ["C", "Mark the chosen sentence as right", { c: changing(withCue(confirm, chosenCue)) }],
  isEditable && ["A", "Add a sentence here", { a: changing(add) }],
  isEditable && ["Delete", "Delete the chosen sentence", { delete: changing(withCue(remove, chosenCue)) }],
  isEditable && [
    "Ctrl+Z",
    "Undo; with Shift, redo",
    { "ctrl+z": (event) => (event.shiftKey ? redo() : undo()), "ctrl+y": redo },
  ],
  isEditable && ["Ctrl+S", "Save now. Each correction is saved by itself", { "ctrl+s": save }],
  ["?", "This help", { "?": () => $("#help-dialog").showModal() }],
].filter(Boolean);

export function startKeys() {
  const actions = new Map(KEYS.flatMap(([, , keys]) => Object.entries(keys)));
  $("#keys").append(
    ...KEYS.flatMap(([shown, does]) => [element("dt", {}, element("kbd", {}, shown)), element("dd", {}, does)]),
  );
  addEventListener("keydown", (event) => {
    const key = `${event.ctrlKey || event.metaKey ? "ctrl+" : ""}${event.key?.toLowerCase()}`;
    if (!actions.has(key) || event.defaultPrevented || event.altKey || isTaken(key, event.target)) return;
    event.preventDefault();
    if (!REPEATING.has(key)) ignoreWhileHeld(event);
    if (REPEATING.has(key) || !event.repeat) actions.get(key)(event);
  });
}

function isTaken(key, target) {
  if (key === "ctrl+s") return false;
  if ($("dialog[open]") || target.matches("textarea, select, input:not([type=range], [type=checkbox])")) return true;
  if (key === " ") return target.matches("button:not([data-does=go]), input[type=checkbox]");
  if (key === "delete") return Boolean(target.closest("form"));
  return key.length === 1 && !$("#letters").checked;
}

function sayWhatIsHere() {
  const { time } = player;
  const within = ([start, end]) => start <= time && time < end;
  const heads = headsAt(time)
    .sort(([, one], [, other]) => one[0] - other[0])
    .map(([track]) => called(track.person));
  const line = dialogue.find(([, end]) => end > time);
  const film = [
    shots.some(within) && `Shot ${shots.findIndex(within) + 1}.`,
    heads.length ? `From the left: ${heads.join(", ")}.` : "No head is tracked.",
    line &&
      (within(line) ? `Dialogue for ${aloud(line[1] - time)} more.` : `Dialogue starts in ${aloud(line[0] - time)}.`),
  ];
  tell([`${aloud(time)}.`, ...(isFilm ? film : []), ...cuesAt(time).map((cue) => cue.text)].filter(Boolean).join(" "));
}
