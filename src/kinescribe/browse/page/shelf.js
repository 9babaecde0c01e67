// What the grid holds. Each shelf is a step in the browser's history, so Back goes to the one before.
import { ask } from "asking";
import { $, button } from "dom";
import { focusAt, show } from "grid";

const filters = $("#filters").elements;
export let shelf = { title: "All clips", asked: {} };
let latest = 0;

export function startShelves() {
  $("#search").onsubmit = (event) => {
    event.preventDefault();
    const query = event.target.elements.query.value.trim();
    open(query ? `“${query}”` : "All clips", { query });
  };
  $("#filters").onchange = () => fill();
  $("#more").onclick = () => fill(true);
  $("#all").onclick = () => open("All clips", {});
  $("#copies").onclick = () => open("Duplicates and mirrors", { copies: true });
  addEventListener("popstate", ({ state }) => turnTo(state));
  turnTo(history.state ?? shelf);
  history.replaceState(shelf, "");
}

export async function open(title, asked, takesFocus = false) {
  history.pushState({ title, asked }, "");
  await turnTo({ title, asked });
  if (takesFocus) focusAt(0);
}

function turnTo(next) {
  shelf = next;
  $("#search").elements.query.value = shelf.asked.query ?? "";
  return fill();
}

export function tell(text, undo) {
  $("#status").replaceChildren(text, undo ? button({ onclick: undo }, "Undo") : "");
}

export async function fill(isMore = false) {
  const [shortest, longest] = filters.length_range.value
    .split(" ")
    .map((seconds) => (seconds ? Number(seconds) : null));
  const [loops, root_motion] = [filters.loops, filters.root_motion].map(({ value }) =>
    value ? value === "true" : null,
  );
  const filter = { shortest, longest, loops, root_motion, rig: filters.rig.value || null };
  const [skip, mine] = [isMore ? $("#grid").children.length : 0, ++latest];
  const found = await ask("shelf", { ...shelf.asked, movement: filters.movement.checked, filter, skip });
  if (mine !== latest) return;
  $("#shelf").textContent = shelf.title;
  show(found?.cards ?? [], { isSuggested: Boolean(shelf.asked.suggest), isMore });
  $("#more").hidden = !found?.has_more;
  tell(found ? summary(found, skip + found.cards.length) : "");
}

function summary({ fits, has_more, notes }, count) {
  const counted = `${has_more ? "The first " : ""}${count} ${count === 1 ? "result" : "results"}.`;
  const opening = !count ? "Nothing here." : fits ? counted : "Nothing fits well. These are the nearest.";
  const hint = count && shelf.asked.suggest ? ["Y accepts the chosen clip, and N rejects it."] : [];
  return [opening, ...hint, ...notes.map((note) => `${note[0].toUpperCase()}${note.slice(1)}.`)].join(" ");
}
