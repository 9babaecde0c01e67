// The grid of cards: one stop for Tab, with arrow keys inside it.
import { $, button, clamp, element } from "dom";
import { play } from "playing";

const grid = $("#grid");
const cards = new WeakMap();
let actions = {};

export const cardAround = (target) => cards.get(target.closest?.(".card"));
const itemsOf = (id) => [...grid.children].filter((item) => cards.get(item).id === id);

// `given` are what a card's buttons do, by name.
export function startGrid(given) {
  actions = given;
  grid.addEventListener("focusin", ({ target }) => rove(target.closest(".card")));
  grid.onkeydown = (event) => {
    const across = getComputedStyle(grid).gridTemplateColumns.split(" ").length;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across, Home: -1e9, End: 1e9 }[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    focusAt([...grid.children].indexOf(event.target.closest(".card")) + step);
  };
}

export function show(shown, { isSuggested, isMore }) {
  if (!isMore) grid.replaceChildren();
  const first = grid.children.length;
  grid.append(...shown.map((card) => itemOf(card, isSuggested)));
  rove(grid.children[first] ?? grid.firstElementChild);
  if (isMore) focusAt(first);
}

export function focusAt(place) {
  (grid.children[clamp(place, 0, grid.children.length - 1)]?.querySelector("a") ?? $("#shelf")).focus();
}

export function remove(card) {
  const place = [...grid.children].findIndex((item) => cards.get(item) === card);
  if (place < 0) return;
  grid.children[place].remove();
  focusAt(place);
}

export function showTags(id, tags) {
  for (const item of itemsOf(id)) {
    const hadFocus = item.querySelector(".tags").contains(document.activeElement);
    item.querySelector(".tags").replaceChildren(...tagsOf(Object.assign(cards.get(item), { tags })));
    if (hadFocus) item.querySelector("a").focus();
  }
  rove(document.activeElement.closest(".card") ?? grid.firstElementChild);
}

function rove(chosen) {
  for (const control of grid.querySelectorAll("a, button")) control.tabIndex = chosen?.contains(control) ? 0 : -1;
}

const tagsOf = (card) =>
  card.tags.map((tag) =>
    button(
      { class: "tag", dir: "auto", "aria-label": `Remove the tag ${tag}`, onclick: () => actions.untag(card, tag) },
      `${tag} ×`,
    ),
  );

function itemOf(card, isSuggested) {
  const canvas = element("canvas", { "aria-hidden": "true" });
  const span = card.start > 0 ? `${card.start.toFixed(1)} to ${card.end.toFixed(1)} s` : `${card.end.toFixed(1)} s`;
  const facts = [span, ...card.facts].join(" · ");
  const href = `review/${card.file}/${card.clip === null ? "" : `?${new URLSearchParams({ clip: card.clip })}`}#${card.start}`;
  const link = {
    href,
    target: "_blank",
    title: card.place,
    "aria-label": [card.name, card.text, card.why, facts].filter(Boolean).join(". "),
  };
  const does = (name, text, more) =>
    button({ "aria-label": `${text}: ${card.name}`, onclick: () => actions[name](card), ...more }, text);
  const tools = isSuggested
    ? [does("accept", "Yes", { class: "primary" }), does("reject", "No")]
    : [card.figure !== null && does("like", "More like this"), does("tag", "Tag")];
  const item = element(
    "li",
    { class: "card" },
    element("a", link, canvas, element("strong", { dir: "auto" }, card.name)),
    element("p", { class: "text", dir: "auto" }, card.text),
    card.why && element("p", { class: "why", dir: "auto", title: card.why }, card.why),
    element("small", {}, facts),
    card.place !== card.name && element("small", { class: "place", dir: "auto", title: card.place }, card.place),
    element("div", { class: "row tags" }, tagsOf(card)),
    element("div", { class: "row" }, tools),
  );
  cards.set(item, card);
  play(canvas, card);
  return item;
}
