// Going to the next sentence that needs a look.
import { $, setUsable } from "dom";
import { focusOn, goTo } from "list";
import { announce, tell } from "messages";
import { FRAME, play, player, seek } from "player";
import { chosenCue, data, hasNoGap, isFilm, on, state, undescribed } from "store";
import { aloud, clock } from "wording";

// A jump of fewer seconds from a sentence is a look around it, and not a move to another part of the film.
const NEARBY = 10;
const byTime = (one, other) => one.start - other.start || one.id.localeCompare(other.id, "en", { numeric: true });
const sureness = (cue) => (cue.doubt ? -1 : cue.confidence);
const byDoubt = (one, other) => sureness(one) - sureness(other) || byTime(one, other);
// Each as it was when visited, so that a walk goes on from there whatever is then played, ticked, moved or deleted.
let [lastDoubted, lastUnfit] = [null, null];
let lastFlagged = [];

export function startSteps() {
  $("#doubtful").onclick = ({ shiftKey }) => toDoubtful(shiftKey ? -1 : 1);
  $("#back").onclick = () => toNeighbour(-1);
  $("#on").onclick = () => toNeighbour(1);
  $("#skip").onclick = () => focusOn(chosenCue() ?? state.cues[0]);
  if (!isFilm) return;
  $("#unfit").onclick = ({ shiftKey }) => toUnfit(shiftKey ? -1 : 1);
  $("#blank").onclick = ({ shiftKey }) => toUndescribed(shiftKey ? -1 : 1);
  on("change", () => {
    const count = state.cues.filter(hasNoGap).length;
    $("#unfit span").textContent = count;
    setUsable($("#unfit"), count > 0);
    $("#blank span").textContent = undescribed().length;
    $("#blank").hidden = !data.fixed.undescribed.length;
    setUsable($("#blank"), undescribed().length > 0);
  });
}

function toUndescribed(way) {
  const blanks = undescribed();
  if (!blanks.length) return tell("Every marked stretch has a sentence.");
  const isAhead = ([start]) => (start - player.soughtTime) * way > FRAME;
  const blank = (way > 0 ? blanks.find(isAhead) : blanks.findLast(isAhead)) ?? blanks.at(way > 0 ? 0 : -1);
  seek(blank[0] + FRAME / 2);
  const when = `from ${clock(blank[0])} for ${aloud(blank[1] - blank[0])}`;
  tell(`${blanks.indexOf(blank) + 1} of ${blanks.length} to write: much moves ${when}, and nothing is said.`);
}

export function toDoubtful(way) {
  const unchecked = state.cues.filter((cue) => !cue.edited || cue.doubt).sort(byDoubt);
  if (!unchecked.length) return tell("Every sentence has been checked.");
  // A sentence that has just been flagged comes first, wherever the walk had got to.
  const flagged = unchecked.filter((cue) => cue.doubt).map((cue) => cue.id);
  if (flagged.some((id) => !lastFlagged.includes(id))) lastDoubted = null;
  lastFlagged = flagged;
  const isAhead = (cue) => !lastDoubted || byDoubt(cue, lastDoubted) * way > 0;
  lastDoubted = visitNext(unchecked, isAhead, way, "unchecked, the least sure first");
}

export function toUnfit(way) {
  const unfit = state.cues.filter(hasNoGap).sort(byTime);
  if (!unfit.length) return tell("Every sentence has a gap.");
  const last = state.cues.find((cue) => cue.id === lastUnfit?.id) ?? lastUnfit;
  const isAhead =
    last && isWithin(last, player.soughtTime, NEARBY)
      ? (cue) => byTime(cue, lastUnfit) * way > 0
      : (cue) => ((way > 0 ? cue.end : cue.start) - player.soughtTime) * way > 0;
  lastUnfit = visitNext(unfit, isAhead, way, "with no gap");
}

function visitNext(cues, isAhead, way, kind) {
  const next = way > 0 ? cues.find(isAhead) : cues.findLast(isAhead);
  const cue = next ?? cues.at(way > 0 ? 0 : -1);
  const wrapped = way > 0 ? "That was the last, so back to the first. " : "That was the first, so on to the last. ";
  goTo(cue);
  focusOn(cue);
  tell(`${next ? "" : wrapped}${cues.indexOf(cue) + 1} of ${cues.length} ${kind}.`);
  return cue;
}

// From the chosen sentence while the playhead is in it, so that none that overlaps it is passed over.
export function toNeighbour(way) {
  const chosen = chosenCue();
  const isLater = (cue) => cue.start - player.time + 1e-4 > 0;
  const cue =
    chosen && isWithin(chosen, player.time, FRAME)
      ? state.cues[state.cues.indexOf(chosen) + way]
      : way > 0
        ? state.cues.find(isLater)
        : state.cues.findLast((one) => !isLater(one));
  if (!cue) return announce(`There is no ${way > 0 ? "later" : "earlier"} sentence.`);
  goTo(cue);
  if (document.activeElement.closest("#cues")) focusOn(cue);
  else announce(cue.text);
}

export function hear(cue) {
  const [start, end] = seenOrSpoken(cue);
  seek(start - 0.002);
  play(end - FRAME / 2);
}

const seenOrSpoken = ({ start, end, spoken }) => [
  Math.min(start, spoken?.[0] ?? start),
  Math.max(end, spoken?.[1] ?? end),
];

function isWithin(cue, time, slack) {
  const [start, end] = seenOrSpoken(cue);
  return start - slack < time && time < end + slack;
}
