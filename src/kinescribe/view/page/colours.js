// Every colour here is light enough to be text on the page, or to carry dark text.

import { isFilm } from "store";

export const [LEFT, RIGHT] = ["#56b4e9", "#ff9447"];
export const [INK, MUTED, DARK, LINE, ACCENT, WARNING] = [
  "#eef1f6",
  "#a3adbd",
  "#11141a",
  "#2e3542",
  "#ffd866",
  "#ff8a80",
];
const PEOPLE = [
  "#6cc5ff",
  "#ffab5e",
  "#6fe0a8",
  "#f79ad3",
  "#e8e06a",
  "#b9a5ff",
  "#5fe0e0",
  "#d9b99b",
  "#b5e36b",
  "#c9d3e6",
];
const RESTS = new Set(["stand", "other", null, undefined]);

const hashOf = (text) => [...text].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 9973, 0);

// From the id alone, so that nobody's colour changes when others are merged.
export function colourOf(person) {
  if (!person) return MUTED;
  const number = +/^p([1-9]\d{0,5})$/.exec(person)?.[1] || hashOf(person) + PEOPLE.length + 1;
  // On a mannequin, blue and orange mean left and right.
  return PEOPLE[number + (isFilm ? -1 : 1)] ?? `hsl(${(number * 137.5) % 360} 75% ${76 + (number % 3) * 4}%)`;
}

export const colourOfAction = (action) =>
  RESTS.has(action) ? "#8f9aad" : `hsl(${(hashOf(action) * 137.5) % 360} 58% 73%)`;
