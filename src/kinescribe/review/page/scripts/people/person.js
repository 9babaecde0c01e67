// One person: their name, and the tracks that are theirs.
import { colourOf } from "colours";
import { button, choice, element, field, icon } from "dom";
import { face } from "faces";
import { tell } from "messages";
import { carryingName, hasUnsentName, namingForm, submitName } from "naming";
import { seek } from "player";
import { send } from "server";
import { called, isEditable, isFilm, spanOf, state, tracks } from "store";
import { aloud, clock, counted } from "wording";

// `one` and `everyone` are from the gallery's census. `open` shows another person, or with null the gallery.
export function personPage(one, everyone, open, pickedTrack) {
  const name = element("h2", { tabindex: -1, dir: "auto", "--person": colourOf(one.id) }, called(one.id));
  const others = everyone.filter((other) => other !== one).map(({ id, summary }) => [id, `${called(id)} (${summary})`]);
  return [
    button({ class: "quiet", onclick: async () => (await submitName()) && open(null) }, icon("left"), "Everybody"),
    element(
      "div",
      { class: "who" },
      face(one.longest, one.id),
      element("div", {}, name, element("small", {}, one.summary)),
    ),
    isEditable && namingForm(one.id),
    isEditable && isFilm && others.length > 0 && mergingForm(one, others, open),
    one.tracks.length > 0 && tracksForm(one, others, open, pickedTrack),
  ].filter(Boolean);
}

// `submit` takes what was chosen, and resolves to the reason if it can't be done.
function form(label, children, submit) {
  const problem = element("p", { class: "problem", role: "alert" });
  const made = element("form", { "aria-label": label, autocomplete: "off" }, ...children, problem);
  made.onsubmit = async (event) => {
    event.preventDefault();
    if (made.ariaBusy) return;
    made.ariaBusy = "true";
    const refusal = await submit(new FormData(made));
    made.ariaBusy = null;
    if (refusal && made.isConnected) problem.replaceChildren(`${refusal}.`);
    else if (refusal) tell(`${refusal}.`, true); // some change has drawn the page again
  };
  return made;
}

function mergingForm({ id }, others, open) {
  const choosing = field("Is the same person as", choice([["", "choose…"], ...others], "", { name: "into" }));
  const line = element("div", { class: "line" }, choosing, element("button", {}, "Merge"));
  return form("Merge with another person", [line], async (chosen) => {
    const into = chosen.get("into");
    if (!into) return "Choose somebody first";
    // A name that has just been typed goes to the merged person, even one who had another.
    const before = called(into);
    const { refusal, effects } = await carryingName(into, send({ kind: "MergePeople", person: id, into }));
    if (refusal) return refusal;
    open(into);
    if (!hasUnsentName()) tell(`Merged into ${called(into)}.${effects}`);
    else await submitName(`Merged into ${before}. `);
  });
}

function tracksForm(one, others, open, pickedTrack) {
  const to = field("Move the ticked tracks to", choice([["", "somebody new"], ...others], "", { name: "to" }));
  const children = [
    element("h3", {}, one.tracks.length > 2 ? "Tracks, the least alike first" : "Tracks"),
    element(
      "ul",
      { class: "tracks" },
      one.tracks.map((track) => trackCard(track, track === pickedTrack)),
    ),
    isEditable && element("div", { class: "line stuck" }, to, element("button", {}, "Move")),
  ];
  return form("Tracks", children, async (chosen) => {
    const moving = chosen.getAll("track");
    if (!moving.length) return "Tick a track first";
    if (!(await submitName())) return;
    const { refusal, effects } = await send({ kind: "MoveTracks", tracks: moving, to: chosen.get("to") || null });
    if (refusal) return refusal;
    const owner = tracks.get(moving[0]).person;
    if (!state.people.has(one.id)) open(owner);
    tell(`${counted(moving.length, "track")} moved to ${called(owner)}.${effects}`);
  });
}

function trackCard(track, isPicked) {
  const [first, last] = spanOf(track);
  const show = () => seek(track.boxes[track.boxes.length >> 1][0]);
  const name = `${clock(first)}, for ${aloud(last - first)}`;
  const tick = {
    type: "checkbox",
    name: "track",
    value: track.id,
    checked: isPicked,
    "aria-label": `Track at ${name}`,
  };
  return element(
    "li",
    {},
    button({ "aria-label": `Show ${name}`, onclick: show }, face(track, track.person)),
    element("label", { class: "check" }, isEditable && element("input", tick), clock(first, 0)),
  );
}
