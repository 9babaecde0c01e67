// The part of a sentence's form that says whom its words mean, and in motion whose it is.
import { colourOf } from "colours";
import { button, choice, element, field } from "dom";
import { tell } from "messages";
import { called, isFilm, spanOf, state, tracks } from "store";

const [WORD_START, WORD_END] = [/[\p{L}\p{M}\p{N}]*$/u, /^[\p{L}\p{M}\p{N}]*/u];
const wordsOf = (text, span) => [...text].slice(...span).join("");

// `read` asks for a new reading of the sentence, which then comes to `show`.
export function tieFields(textarea, cue, read) {
  let [ties, performer, shown, drawn, wanted] = [[], undefined, null, null, null];
  const rows = element("div", { class: "tie-rows" });
  const hasSeveral = state.people.size > 1;
  const isOfUse = hasSeveral || [...state.people.values()].some((person) => isFilm || person.name);
  const part = element(
    "div",
    { class: "ties", role: "group", "aria-label": "Whom the words mean", hidden: !isOfUse },
    button({ onclick: tieSelection }, "Tie the selected words to somebody"),
    rows,
  );
  const whose = !isFilm && hasSeveral && choice([["", "choose…"], ...peopleFor(cue)], "");
  if (whose)
    whose.onchange = () => {
      [performer, ties] = [whose.value || undefined, ties.filter(({ span }) => span[0] > 0)];
      read();
    };

  function tie(text, span, person) {
    ties = [...ties.filter((one) => one.text !== text || `${one.span}` !== `${span}`), { text, span, person }];
    if (person && span[0] === 0) performer = undefined;
    read();
  }

  function tieSelection() {
    const { text, span } = selectedWords(textarea);
    if (span[0] === span[1]) {
      textarea.focus();
      return tell("Select the words in the sentence first, or put the cursor in one.");
    }
    const row = rows.children[shown.mentions.findIndex((one) => text === shown.typed && `${one.span}` === `${span}`)];
    if (row) return row.control.focus();
    wanted = wordsOf(text, span);
    tie(text, span, null);
  }

  // The rows are made again only when their words change, so that one that has the focus keeps it.
  function show(reading) {
    shown = reading;
    const [words, people] = [reading.mentions.map(({ span }) => wordsOf(reading.typed, span)), peopleFor(cue)];
    if (drawn !== (drawn = JSON.stringify([words, people]))) {
      const focused = [...rows.children].findIndex((row) => row.contains(document.activeElement));
      rows.replaceChildren(...words.map((one, at) => tieRow(one, at, people)));
      rows.children[Math.min(focused, words.length - 1)]?.control.focus();
    }
    reading.mentions.forEach(({ person, by_hand: isByHand }, at) => {
      const row = rows.children[at];
      row.control.value = person ?? "";
      row.style.setProperty("--person", colourOf(person));
      if (words[at] !== wanted || person || !isByHand) return;
      row.control.focus();
      wanted = null;
    });
    if (whose) whose.value = reading.performer ?? "";
  }

  function tieRow(words, at, people) {
    const select = choice([["", "nobody listed"], ...people], "");
    select.onchange = () => tie(shown.typed, shown.mentions[at].span, select.value || null);
    return field([element("strong", { dir: "auto" }, `“${words}”`), " means"], select);
  }

  show({ typed: cue.text, mentions: cue.mentions.filter(({ span }) => span[1]), performer: cue.mentions[0]?.person });
  return {
    part,
    performer: whose && field("Performer", whose),
    show,
    chosen: () => ({ ties, performer }),
    isChanged: () => ties.length > 0 || Boolean(performer && performer !== cue.mentions[0]?.person),
  };
}

// Whole words, in code points as Python counts them.
function selectedWords({ value, selectionStart, selectionEnd }) {
  const inside = value.slice(selectionStart, selectionEnd);
  let [start, end] = [selectionEnd - inside.trimStart().length, selectionStart + inside.trimEnd().length];
  if (start > end) [start, end] = [selectionStart, selectionStart];
  start -= WORD_START.exec(value.slice(0, start))[0].length;
  end += WORD_END.exec(value.slice(end))[0].length;
  return { text: value.normalize(), span: [start, end].map((at) => [...value.slice(0, at).normalize()].length) };
}

// A film may have hundreds, so those who are seen during the cue come first, and then those with names.
function peopleFor(cue) {
  const isDuring = (track) => spanOf(track)[0] < cue.end && spanOf(track)[1] > cue.start;
  const seen = new Set([...tracks.values()].filter(isDuring).map((track) => track.person));
  const rank = ({ id, name }) => (isFilm ? 2 * seen.has(id) + Boolean(name) : 0);
  return [...state.people.values()].sort((one, other) => rank(other) - rank(one)).map(({ id }) => [id, called(id)]);
}
