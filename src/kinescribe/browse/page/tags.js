// Giving and taking tags, and the side column that lists them beside the rigs and the failures.
import { ask } from "asking";
import { $, button, element } from "dom";
import { focusAt, remove, showTags } from "grid";
import { fill, open, shelf, tell } from "shelf";

const dialog = $("#tag-dialog");
const done = [];
// One at a time, so that keys pressed quickly are saved in order.
let saving = Promise.resolve();

export async function survey() {
  const found = await ask("overview");
  if (!found) return;
  const rigs = $("#filters").elements.rig;
  const options = [["", "Any"], ...found.rigs.map(([rig, count]) => [rig, `${rig} (${count})`])];
  rigs.replaceChildren(
    ...options.map(([value, text]) => element("option", { value, selected: value === rigs.value }, text)),
  );
  $("#all span").textContent = found.clips;
  $("#failed span").textContent = found.failures.length;
  const failures = found.failures.length ? found.failures : [["Nothing", "Every file was read"]];
  $("#failures").replaceChildren(
    ...failures.flatMap(([path, cause]) => [element("dt", {}, path), element("dd", {}, `${cause}.`)]),
  );
  $("#no-tags").hidden = found.tags.length > 0;
  $("#tags").replaceChildren(...found.tags.map(rowOf));
  $("#known-tags").replaceChildren(...found.tags.map(([value]) => element("option", { value })));
}

function rowOf([tag, count]) {
  const suggest = () => open(`Should these be “${tag}”?`, { suggest: tag }, true);
  return element(
    "li",
    {},
    button(
      { dir: "auto", onclick: () => open(`Tagged “${tag}”`, { tagged: tag }) },
      tag,
      " ",
      element("span", {}, String(count)),
    ),
    button({ "aria-label": `Suggest more for ${tag}`, onclick: suggest }, "Suggest"),
  );
}

// `back` is the verdict that undoes this one.
function give(card, tag, verdict, said, back) {
  return (saving = saving.then(async () => {
    const tags = await ask("tag", { clip: card.id, tag, verdict });
    if (!tags) return false;
    if (back) done.push({ card, tag, back });
    showTags(card.id, tags);
    await survey();
    tell(said, done.length > 0 && undo);
    return true;
  }));
}

export function askForTag(card) {
  const form = dialog.querySelector("form");
  $("#tag-title").textContent = `Tag ${card.name}`;
  form.onsubmit = ({ submitter }) => {
    const tag = form.elements.tag.value.trim();
    if (submitter.value && !card.tags.includes(tag))
      give(card, tag, "accept", `${card.name} is tagged “${tag}”.`, "remove");
  };
  dialog.showModal();
  form.elements.tag.select();
}

export const untag = (card, tag) => give(card, tag, "remove", `${card.name} is no longer “${tag}”.`, "accept");

export async function judge(card, verdict) {
  const tag = shelf.asked.suggest;
  if (!tag) return;
  remove(card);
  const isSaved = await give(
    card,
    tag,
    verdict,
    `${card.name} is ${verdict === "accept" ? "" : "not "}“${tag}”.`,
    "remove",
  );
  if (isSaved && !$("#grid").children.length) await fill().then(() => focusAt(0));
}

export async function undo() {
  await saving;
  if (!done.length) return tell("There is nothing to undo.");
  const { card, tag, back } = done.pop();
  if ((await give(card, tag, back, `Undone for ${card.name}.`)) && shelf.asked.suggest)
    await fill().then(() => focusAt(0));
}
