// Going to another clip of the file. Each has an address of its own, so one can be opened in a new window too.
import { $, element } from "dom";
import { tell } from "messages";
import { address, fetched } from "server";
import { data, source } from "store";
import { sendUnsent } from "unsent";

export function startClips() {
  if (!data.clips.length) return;
  $("#clips").hidden = false;
  $("#clips span").textContent = data.clips.length;
  $("#clip-list").append(...data.clips.map(link));
  $("#clips").onclick = async () => {
    if (!(await sendUnsent()))
      return tell("What you typed can't be saved as it is. Correct it or cancel it first.", true);
    $("#clip-problem").replaceChildren();
    $("#clips-dialog").showModal();
    $("#clip-list [aria-current]")?.focus();
  };
}

function link(clip) {
  const href = address("./", { clip });
  // It is asked for first, so that a clip that can't be described is explained here.
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    fetched(href).then(
      () => location.assign(href),
      ({ message }) => $("#clip-problem").replaceChildren(`${clip} can't be opened. ${message}.`),
    );
  };
  return element(
    "li",
    {},
    element("a", { href, onclick, dir: "auto", "aria-current": clip === source.clip && "page" }, clip),
  );
}
