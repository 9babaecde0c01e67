// The side panel's two tabs.
import { $ } from "dom";
import { on, state } from "store";

const NAMES = ["cues", "people"];

export const isShowing = (name) => !$(`#${name}-panel`).hidden;

export function showTab(name) {
  for (const one of NAMES) {
    Object.assign($(`#${one}-tab`), { ariaSelected: String(one === name), tabIndex: one === name ? 0 : -1 });
    $(`#${one}-panel`).hidden = one !== name;
  }
}

export function startTabs() {
  NAMES.forEach((name, at) => {
    const tab = $(`#${name}-tab`);
    tab.onclick = () => showTab(name);
    tab.onkeydown = (event) => {
      const next = { ArrowLeft: NAMES[1 - at], ArrowRight: NAMES[1 - at], Home: NAMES[0], End: NAMES[1] }[event.key];
      if (!next) return;
      event.preventDefault();
      showTab(next);
      $(`#${next}-tab`).focus();
    };
  });
  on("change", () => {
    $("#cues-tab span").textContent = state.cues.length.toLocaleString("en");
    $("#people-tab span").textContent = state.people.size.toLocaleString("en");
  });
}
