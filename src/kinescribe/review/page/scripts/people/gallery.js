// Everybody in the description, the most mentioned first.
import { colourOf } from "colours";
import { $, button, element } from "dom";
import { face } from "faces";
import { hasUnsentName, orphanName, submitName } from "naming";
import { personPage } from "person";
import { called, isFilm, on, spanOf, state, tracks } from "store";
import { isShowing, showTab } from "tabs";
import { counted } from "wording";

const UNLIKE_SHOWN = 3;
const [gallery, page] = [$("#people"), $("#person")];
const secondsOf = (track) => spanOf(track)[1] - spanOf(track)[0];
let opened = null;
let isStale = true;

export function startGallery() {
  on("change", () => {
    isStale = true;
    if (opened && !state.people.has(opened)) orphanName();
    if (isShowing("people")) draw();
  });
  // A long film has hundreds of people, so they are drawn only when they can be seen.
  new ResizeObserver(() => isStale && isShowing("people") && draw()).observe($("#people-panel"));
  on("inspect", async (track) => {
    showTab("people");
    if (await submitName()) open(track.person, track);
  });
  on("named", (id) => (id === opened ? draw() : open(id)));
}

function census() {
  const people = new Map([...state.people.keys()].map((id) => [id, { id, tracks: [], cues: 0, seconds: 0 }]));
  for (const track of tracks.values()) {
    if (!people.has(track.person)) continue;
    people.get(track.person).tracks.push(track);
    people.get(track.person).seconds += secondsOf(track);
  }
  for (const cue of state.cues) {
    for (const id of new Set(cue.mentions.map((mention) => mention.person))) if (people.has(id)) people.get(id).cues++;
  }
  for (const one of people.values()) {
    one.tracks.sort((first, second) => (first.likeness ?? 1) - (second.likeness ?? 1));
    one.longest = one.tracks.reduce(
      (best, track) => (secondsOf(track) > secondsOf(best) ? track : best),
      one.tracks[0],
    );
    one.summary = [counted(one.cues, "sentence"), ...(isFilm ? [counted(one.tracks.length, "track")] : [])].join(", ");
  }
  return [...people.values()].sort((one, other) => other.cues - one.cues || other.seconds - one.seconds);
}

// Null goes back to the gallery.
function open(id, pickedTrack) {
  const left = opened;
  opened = id;
  draw(pickedTrack);
  const card = [...gallery.querySelectorAll("button")].find((one) => one.dataset.person === left);
  (opened ? page.querySelector("h2") : (card ?? $("#people-tab"))).focus();
}

function draw(pickedTrack) {
  const people = census();
  const one = people.find(({ id }) => id === opened);
  const focused = $("#people-panel").contains(document.activeElement) && document.activeElement;
  const isTyping = hasUnsentName() && focused?.form?.id === "naming";
  [isStale, opened, gallery.hidden, page.hidden] = [false, one?.id, Boolean(one) || !people.length, !one];
  gallery.replaceChildren(...(one ? [] : people.map(card)));
  page.replaceChildren(...(one ? personPage(one, people, open, pickedTrack) : []));
  const field = isTyping && $("#naming")?.elements[focused.name];
  if (focused) (field || page.querySelector("h2") || $("#people-tab")).focus();
  field?.setSelectionRange?.(focused.selectionStart, focused.selectionEnd);
}

// Beside the face go those least like it, so that a wrong merge shows without opening anybody.
function card({ id, longest, summary, tracks: own }) {
  const unlike = own.filter((track) => track !== longest).slice(0, UNLIKE_SHOWN);
  const others =
    unlike.length > 0 &&
    element(
      "span",
      { class: "unlike" },
      unlike.map((track) => face(track, id)),
    );
  const name = element("strong", { dir: "auto" }, called(id));
  const properties = { "data-person": id, "--person": colourOf(id), onclick: () => open(id) };
  return element(
    "li",
    {},
    button(properties, face(longest, id), others, name, " ", element("small", {}, summary.replace(", ", ",\n"))),
  );
}
