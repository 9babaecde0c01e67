// Making elements. Text only ever goes in as text nodes and attributes, so it stays text.

const ICONS = {
  play: "M8 5.5v13l10.5-6.5z",
  pause: "M8.5 6v12M15.5 6v12",
  back: "M7 6v12M18 6.5v11L10 12z",
  on: "M17 6v12M6 6.5v11l8-5.5z",
  undo: "M9 5 4.5 9.5 9 14M5 9.5h9.5a4.75 4.75 0 0 1 0 9.5H11",
  redo: "m15 5 4.5 4.5L15 14M19 9.5H9.5a4.75 4.75 0 0 0 0 9.5H13",
  help: "M8.7 9a3.3 3.3 0 1 1 5 2.8c-1 .6-1.7 1.2-1.7 2.5M12 18v.2",
  plus: "M12 6v12M6 12h12",
  minus: "M6 12h12",
  edit: "m5 19 1-4.5L15.5 5 19 8.5 9.5 18z",
  tick: "m5.5 12.5 4.5 4.5 8.5-9.5",
  left: "m14 6-6 6 6 6",
  voice: "M4.5 5.5h15v10H11l-4 3.5v-3.5H4.5zM8.5 10.5h7",
  skeleton: "M12 4.5v.2M6 10.5l6-2 6 2M12 8.5V14l-3.5 6M12 14l3.5 6",
  mute: "M4 10v4h3.5l4.5 4V6l-4.5 4zM16 9.5l5 5M21 9.5l-5 5",
};

export const $ = (selector) => document.querySelector(selector);

export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (value === false || value == null) continue;
    if (name.startsWith("--")) made.style.setProperty(name, value);
    else if (name.startsWith("on")) made[name] = value;
    else made.setAttribute(name, value === true ? "" : value);
  }
  made.append(...children.flat().filter(Boolean));
  return made;
}

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

export const button = (properties, ...children) => element("button", { type: "button", ...properties }, ...children);
export const field = (label, control) => element("label", {}, element("span", {}, label), control);

export function choice(options, chosen, properties = {}) {
  const made = options.map(([value, text]) => element("option", { value, selected: value === chosen }, text));
  return element("select", properties, made);
}

// It stays focusable, so that a keyboard user keeps their place.
export const setUsable = (control, isUsable) => control.setAttribute("aria-disabled", String(!isUsable));

export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

// Sized to the screen's own pixels, and cleared.
export function freshContext(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

export const bytesOf = (base64) =>
  Uint8Array.fromBase64?.(base64) ?? Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
