// Every colour here is light enough to be text on the page, or to carry dark text.

export const [LEFT, RIGHT] = ["#56b4e9", "#ff9447"];
export const [INK, MUTED, DARK, LINE, ACCENT, WARNING] = [
  "#eef1f6",
  "#a3adbd",
  "#11141a",
  "#2e3542",
  "#ffd866",
  "#ff8a80",
];
const RESTS = new Set(["stand", "other", null, undefined]);
const hashOf = (text) => [...text].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 9973, 0);
const people = new Map();

// For a style sheet. It is a variable, so that whatever has been drawn follows a change.
export const colourOf = (person) => (people.has(person) ? `var(${people.get(person).variable})` : MUTED);
// For a canvas.
export const paintOf = (person) => people.get(person)?.colour ?? MUTED;
export const hasColour = (person) => people.has(person);

export function setColour(person, colour) {
  const variable = people.get(person)?.variable ?? `--person-${people.size}`;
  people.set(person, { colour, variable });
  document.documentElement.style.setProperty(variable, colour);
}

export const colourOfAction = (action) =>
  RESTS.has(action) ? "#8f9aad" : `hsl(${(hashOf(action) * 137.5) % 360} 58% 73%)`;
