// Starting the library's page, and its keys.
import { $, icon } from "dom";
import { cardAround, startGrid } from "grid";
import { playback } from "playing";
import { open, startShelves } from "shelf";
import { askForTag, judge, survey, undo, untag } from "tags";

const data = JSON.parse($("#data").textContent);
const actions = {
  like: (card) => card.figure !== null && open(`Like ${card.name}`, { like: [card.id, card.start, card.end] }, true),
  tag: askForTag,
  untag,
  accept: (card) => judge(card, "accept"),
  reject: (card) => judge(card, "reject"),
};
const FOR_A_CARD = { m: "like", t: "tag", y: "accept", n: "reject" };
const FOR_THE_PAGE = { "/": () => $("#search input").select(), u: undo, p: togglePause, "?": () => $("#help").click() };

function togglePause() {
  playback.isPaused = !playback.isPaused;
  $("#pause").ariaPressed = String(playback.isPaused);
}

addEventListener("keydown", (event) => {
  const { target, key, ctrlKey, metaKey, altKey, repeat } = event;
  const isTyping = target.matches("input:not([type=checkbox]), select") || target.closest("dialog");
  if (isTyping || ctrlKey || metaKey || altKey || repeat || !$("#letters").checked) return;
  const [card, letter] = [cardAround(target), key.toLowerCase()];
  const action = card && letter in FOR_A_CARD ? () => actions[FOR_A_CARD[letter]](card) : FOR_THE_PAGE[letter];
  if (!action) return;
  event.preventDefault();
  action();
});

document.title = `${data.folder} · kinescribe`;
$("h1").textContent = data.folder;
$("#saved-in").textContent = `Tags are saved in ${data.tagsFile}.`;
$("#help").append(icon("help"));
$("#pause").onclick = togglePause;
for (const name of ["help", "failed"]) $(`#${name}`).onclick = () => $(`#${name}-dialog`).showModal();
if (matchMedia("(prefers-reduced-motion: reduce)").matches) togglePause();
startGrid(actions);
startShelves();
survey();
