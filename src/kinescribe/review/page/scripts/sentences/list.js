// The list of sentences: one stop for Tab, with arrow keys inside it.
import { $, clamp, element } from "dom";
import { announce } from "messages";
import { player, seek } from "player";
import { meaningOf } from "pointer";
import { row, rowTools } from "row";
import { jumpTo, light, partOf } from "sentence";
import { choose, chosenCue, cuesAt, isFilm, on, point, state } from "store";
import { showTab } from "tabs";
import { aloud } from "wording";

// After the user scrolls, the list leaves off following the playhead for this long.
const PATIENCE_MS = 4000;
const list = $("#cues");
const rows = new Map();
let current = [];
let marked = null;
let scrolledAt = -Infinity;
let isPressed = false;

export const rowOf = (cue) => rows.get(cue?.id)?.made;
const handleOf = (made) => made?.querySelector("[data-does=go]");

export function goTo(cue) {
  if (!cue) return;
  choose(cue);
  seek(cue.start);
}

export function focusOn(cue) {
  showTab("cues");
  if (!cue) return $("#cues-tab").focus();
  choose(cue);
  handleOf(rowOf(cue)).focus({ preventScroll: true });
  reveal(rowOf(cue), true);
}

// `actions` are what the buttons of a row do, by name.
export function startList(actions) {
  on("change", draw);
  on("change choice", markChosen);
  on("choice", () => reveal(rowOf(chosenCue())));
  // Between the press and the release of a click, nothing may move under the pointer.
  list.addEventListener("mousedown", () => (isPressed = true));
  addEventListener("mouseup", () => (isPressed = false), true);
  on("time change", markCurrent);
  for (const name of ["wheel", "touchmove"])
    list.addEventListener(name, () => (scrolledAt = performance.now()), { passive: true });
  const cueAround = (target) => !target.closest("form") && rows.get(target.closest(".cue")?.dataset.id)?.cue;
  list.onclick = ({ target }) => {
    const cue = cueAround(target);
    if (cue && !partOf(target)) (actions[target.closest("[data-does]")?.dataset.does] ?? goTo)(cue);
  };
  list.ondblclick = ({ target }) => cueAround(target) && !target.closest("button") && actions.edit?.(cueAround(target));
  list.addEventListener("focusin", ({ target }) => !isPressed && cueAround(target) && choose(cueAround(target)));
  list.onkeydown = (event) => {
    const cue = cueAround(event.target);
    if (cue && !event.altKey && !event.metaKey && move(cue, event.key)) event.preventDefault();
  };
}

function move(cue, key) {
  if (key === "ArrowLeft" || key === "ArrowRight") {
    moveWithin(cue, key === "ArrowLeft" ? -1 : 1);
    return true;
  }
  const [at, last] = [state.cues.indexOf(cue), state.cues.length - 1];
  const to = { ArrowUp: at - 1, ArrowDown: at + 1, PageUp: at - 10, PageDown: at + 10, Home: 0, End: last }[key];
  if (to === undefined) return false;
  const next = state.cues[clamp(to, 0, last)];
  goTo(next);
  focusOn(next);
  return true;
}

// From word to word, or in a film from name to name: what a pointer does, for the keyboard.
function moveWithin(cue, way) {
  const spans = [...rowOf(cue).querySelectorAll(".sentence span")];
  const at = spans.findIndex((span) => span.classList.contains("cursor"));
  const span = spans[clamp(at + way, 0, spans.length - 1)];
  if (!span) return announce("It mentions nobody.");
  clearCursor();
  span.classList.add("cursor");
  const { word, mention } = partOf(span);
  jumpTo(span);
  point(mention ?? null, span);
  const meaning = isFilm ? meaningOf(mention, aloud) : [aloud((word ?? cue).start)];
  const isNew = (part) => part.toLowerCase() !== span.textContent.toLowerCase();
  announce(`${span.textContent}: ${meaning.filter(isNew).join(", ")}`);
}

function clearCursor() {
  if (!list.querySelector(".cursor")) return;
  list.querySelector(".cursor").classList.remove("cursor");
  point(null);
}

function draw() {
  const focused = document.activeElement.closest(".cue")?.dataset.id;
  const kept = new Set(state.cues);
  for (const [id, { cue, made }] of rows) {
    if (kept.has(cue)) continue;
    made.remove();
    rows.delete(id);
  }
  let place = list.firstElementChild;
  for (const cue of state.cues) {
    if (!rows.has(cue.id)) rows.set(cue.id, { cue, made: row(cue) });
    if (place?.matches(".new")) place = place.nextElementSibling;
    if (rowOf(cue) === place) place = place.nextElementSibling;
    else list.insertBefore(rowOf(cue), place);
  }
  $("#no-cues").hidden = state.cues.length > 0;
  list.hidden = !list.children.length;
  if (focused && document.activeElement === document.body)
    focusOn(rows.get(focused)?.cue ?? cuesAt(player.time)[0] ?? state.cues[0]);
}

function markChosen() {
  const cue = chosenCue();
  const made = rowOf(cue ?? state.cues[0]);
  if (made === marked && made?.classList.contains("chosen") === Boolean(cue)) return;
  clearCursor();
  marked?.classList.remove("chosen");
  marked?.querySelector(".row-tools")?.remove();
  if (marked) handleOf(marked).tabIndex = -1;
  marked = made;
  if (made) handleOf(made).tabIndex = 0;
  if (!cue) return;
  made.classList.add("chosen");
  made.append(rowTools(cue));
}

function markCurrent() {
  const now = cuesAt(player.time).map(rowOf);
  for (const made of current) if (!now.includes(made)) made.classList.remove("current");
  for (const made of now) {
    made.classList.add("current");
    light(made, player.time);
  }
  const entered = now.findLast((made) => !current.includes(made));
  const isFree = !isPressed && performance.now() - scrolledAt > PATIENCE_MS && !list.querySelector("form");
  if (entered && isFree && !now.includes(marked)) reveal(entered);
  current = now;
}

// Scrolls the list alone, unless the row was asked for. One that is partly in view moves only as far as it must, so
// that it is still under the pointer for the second click of a double click.
function reveal(made, isAsked = false) {
  if (!made) return;
  const scroller = list.parentElement;
  const [item, frame] = [made, scroller].map((one) => one.getBoundingClientRect());
  const [above, below] = [item.top - frame.top, item.bottom - frame.bottom];
  if (item.bottom <= frame.top || item.top >= frame.bottom) scroller.scrollTop += above - frame.height / 3;
  else if (above < 0 !== below > 0) scroller.scrollTop += Math.abs(above) < Math.abs(below) ? above : below;
  if (isAsked) made.scrollIntoView({ block: "nearest" });
}

// A row for a sentence that doesn't exist yet.
export function blankRow(time) {
  list.hidden = false;
  return list.insertBefore(element("li", { class: "new" }), rowOf(state.cues.find((cue) => cue.start > time)) ?? null);
}
