// Going to the next sentence that needs a look.
import { $, setUsable } from "dom";
import { focusOn, goTo } from "list";
import { announce, tell } from "messages";
import { FRAME, play, player, seek } from "player";
import { chosenCue, cuesAt, hasNoGap, isFilm, on, state } from "store";

const byDoubt = (one, other) =>
  one.confidence - other.confidence || one.start - other.start || one.id.localeCompare(other.id);
// As it was when visited. Checking it changes its confidence, and the walk goes on from the same place.
let lastDoubted = null;

export function startSteps() {
  $("#doubtful").onclick = ({ shiftKey }) => toDoubtful(shiftKey ? -1 : 1);
  $("#back").onclick = () => toNeighbour(-1);
  $("#on").onclick = () => toNeighbour(1);
  $("#skip").onclick = () => focusOn(chosenCue() ?? state.cues[0]);
  if (!isFilm) return;
  $("#unfit").onclick = ({ shiftKey }) => toUnfit(shiftKey ? -1 : 1);
  on("change", () => {
    const count = state.cues.filter(hasNoGap).length;
    $("#unfit span").textContent = count;
    setUsable($("#unfit"), count > 0);
  });
}

export function toDoubtful(way) {
  const unchecked = state.cues.filter((cue) => !cue.edited).sort(byDoubt);
  if (!unchecked.length) return tell("Every sentence has been checked.");
  const inOrder = way > 0 ? unchecked : unchecked.toReversed();
  lastDoubted = inOrder.find((cue) => lastDoubted && byDoubt(cue, lastDoubted) * way > 0) ?? inOrder[0];
  visit(lastDoubted, `${unchecked.indexOf(lastDoubted) + 1} of ${unchecked.length} unchecked, the least sure first.`);
}

export function toUnfit(way) {
  const unfit = state.cues.filter(hasNoGap);
  if (!unfit.length) return tell("Every sentence has a gap.");
  const cue = beyondPlayhead(way).find(hasNoGap) ?? unfit.at(way > 0 ? 0 : -1);
  visit(cue, `${unfit.indexOf(cue) + 1} of ${unfit.length} with no gap.`);
}

export function toNeighbour(way) {
  const [cue] = beyondPlayhead(way);
  if (!cue) return announce(`There is no ${way > 0 ? "later" : "earlier"} sentence.`);
  goTo(cue);
  if (document.activeElement.closest("#cues")) focusOn(cue);
  else announce(cue.text);
}

export function hear(cue) {
  seek(Math.max(Math.min(cue.start, cue.spoken?.[0] ?? Infinity) - 0.002, 0));
  play(Math.max(cue.end, cue.spoken?.[1] ?? 0) - FRAME / 2);
}

// The sentence that a key acts on: the chosen one, unless the playhead has left it for another.
export function cueInHand() {
  const [chosen, here] = [chosenCue(), cuesAt(player.time)];
  return here.includes(chosen) || document.activeElement.closest("#cues") ? chosen : (here.at(-1) ?? chosen);
}

// The nearest first. Sentences that start together are told apart by which is chosen.
function beyondPlayhead(way) {
  const chosen = chosenCue();
  const at = chosen && Math.abs(chosen.start - player.time) < FRAME ? state.cues.indexOf(chosen) : null;
  const beyond = state.cues.filter(
    (cue, index) => (at === null ? cue.start - player.time + 1e-4 : index - at) * way > 0,
  );
  return way > 0 ? beyond : beyond.reverse();
}

function visit(cue, message) {
  goTo(cue);
  focusOn(cue);
  tell(message);
}
