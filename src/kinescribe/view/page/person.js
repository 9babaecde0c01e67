// One person: their name, and the tracks that are theirs.
import { colourOf } from "colours";
import { button, choice, element, field, icon } from "dom";
import { face } from "faces";
import { tell } from "messages";
import { seek } from "player";
import { send } from "server";
import { called, isEditable, isFilm, spanOf, state, tracks } from "store";
import { aloud, clock, counted } from "wording";

// `one` and `everyone` are from the gallery's census. `open` shows another person, or with null the gallery.
export function personPage(one, everyone, open, pickedTrack) {
  const name = element("h2", { tabindex: -1, dir: "auto", "--person": colourOf(one.id) }, called(one.id));
  const others = everyone.filter((other) => other !== one).map(({ id, summary }) => [id, `${called(id)} (${summary})`]);
  return [
    button({ class: "quiet", onclick: () => open(null) }, icon("left"), "Everybody"),
    element(
      "div",
      { class: "who" },
      face(one.longest, one.id),
      element("div", {}, name, element("small", {}, one.summary)),
    ),
    isEditable && namingForm(one, open),
    isEditable && isFilm && others.length > 0 && mergingForm(one, others, open),
    one.tracks.length > 0 && tracksForm(one, others, open, pickedTrack),
  ].filter(Boolean);
}

// `order` makes an edit of what was typed, or gives a reason not to.
function form(label, children, order, done) {
  const problem = element("p", { class: "problem", role: "alert" });
  const made = element("form", { "aria-label": label, autocomplete: "off" }, ...children, problem);
  made.onsubmit = async (event) => {
    event.preventDefault();
    const edit = order(new FormData(made));
    const { refusal, effects } = typeof edit === "string" ? { refusal: edit } : await send(edit);
    if (!refusal) tell(done(edit) + effects);
    else if (made.isConnected) problem.replaceChildren(`${refusal}.`);
    else tell(`${refusal}.`, true); // news from another window has drawn the page again
  };
  return made;
}

function namingForm({ id, longest }, open) {
  const person = state.people.get(id);
  const text = (name) => element("input", { name, value: person[name], maxlength: 200, dir: "auto" });
  const pronouns = [
    ["", "not known"],
    ["he", "he"],
    ["she", "she"],
    ["they", "they"],
  ];
  const children = [
    element(
      "div",
      { class: "pair" },
      field("Name", text("name")),
      field("Pronoun", choice(pronouns, person.pronoun, { name: "pronoun" })),
    ),
    element(
      "div",
      { class: "line" },
      field("With no name, called", text("label")),
      element("button", { class: "primary" }, "Save person"),
    ),
  ];
  const order = (typed) => ({
    kind: "NamePerson",
    person: id,
    ...Object.fromEntries(typed),
    pronoun: typed.get("pronoun") || null,
  });
  return form("Name this person", children, order, () => {
    if (state.people.has(id)) return `Now ${called(id)}.`;
    open(longest?.person);
    return "Somebody had that name already, so the two are merged.";
  });
}

function mergingForm({ id }, others, open) {
  const into = field("Is the same person as", choice([["", "choose…"], ...others], "", { name: "into" }));
  const order = (typed) =>
    typed.get("into") ? { kind: "MergePeople", person: id, into: typed.get("into") } : "Choose somebody first";
  return form(
    "Merge with another person",
    [element("div", { class: "line" }, into, element("button", {}, "Merge"))],
    order,
    (edit) => {
      open(edit.into);
      return `Merged into ${called(edit.into)}.`;
    },
  );
}

function tracksForm(one, others, open, pickedTrack) {
  const to = field("Move the ticked tracks to", choice([["", "somebody new"], ...others], "", { name: "to" }));
  const children = [
    element("h3", {}, "Tracks"),
    element(
      "ul",
      { class: "tracks" },
      one.tracks.map((track) => trackCard(track, track === pickedTrack)),
    ),
    isEditable && element("div", { class: "line stuck" }, to, element("button", {}, "Move")),
  ];
  const order = (typed) =>
    typed.has("track")
      ? { kind: "MoveTracks", tracks: typed.getAll("track"), to: typed.get("to") || null }
      : "Tick a track first";
  return form("Tracks", children, order, (edit) => {
    const owner = tracks.get(edit.tracks[0]).person;
    if (!state.people.has(one.id)) open(owner);
    return `${counted(edit.tracks.length, "track")} moved to ${called(owner)}.`;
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
