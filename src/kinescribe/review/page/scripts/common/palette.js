// Choosing each person's colour. Those who are seen together get colours far apart, and the rest keep theirs.
import { hasColour, LEFT, paintOf, RIGHT, setColour, WARNING } from "colours";
import { isFilm, on, shots, spanOf, state, tracks } from "store";

// Colours are kept while they are a ninth of the circle of hues apart. A new one is given more, where there is room.
const [APART, AMPLE] = [0.11, 0.17];
const FIRST_CHOICES = ["#6cc5ff", "#ffab5e", "#6fe0a8", "#f79ad3", "#f5f04a"];
const LEVELS = ["00", "55", "77", "99", "bb", "dd", "ff"];
// On a mannequin, blue and orange mean left and right.
const RESERVED = isFilm ? [] : [LEFT, RIGHT];

const mixes = LEVELS.flatMap((red) => LEVELS.flatMap((green) => LEVELS.map((blue) => `#${red}${green}${blue}`)));
const places = new Map([...FIRST_CHOICES, LEFT, RIGHT, WARNING, ...mixes].map((colour) => [colour, placeOf(colour)]));
const distance = (one, other) => Math.hypot(...places.get(one).map((value, axis) => value - places.get(other)[axis]));
// Light enough to read, and unlike both plain text and a warning.
const CHOICES = [...FIRST_CHOICES, ...mixes].filter((colour) => {
  const [lightness, ...tint] = oklab(colour);
  return lightness > 0.73 && Math.hypot(...tint) > 0.09 && distance(colour, WARNING) > 0.06;
});
// How far each choice is from every colour that has been given.
const room = new Map(CHOICES.map((colour) => [colour, FIRST_CHOICES.includes(colour) ? Infinity : 1]));

export const startPalette = () => on("change", colourPeople);

function colourPeople() {
  const company = companyOf();
  const settled = new Set();
  // How far a colour is from those of a person's settled company.
  const clearanceFor = (id) => {
    const taken = new Map(RESERVED.map((colour) => [colour, 1]));
    for (const [other, ease] of company.get(id))
      if (settled.has(other)) taken.set(paintOf(other), Math.min(ease, taken.get(paintOf(other)) ?? ease));
    const all = [...taken];
    return (colour) => Math.min(...all.map(([other, ease]) => ease * distance(colour, other)));
  };
  for (const id of company.keys()) if (hasColour(id) && clearanceFor(id)(paintOf(id)) >= APART) settled.add(id);
  for (const id of company.keys()) {
    if (settled.has(id)) continue;
    give(id, clearanceFor(id));
    settled.add(id);
  }
}

// Of the colours that are far enough from their company's, the one least like anybody's. In a crowd, the farthest.
function give(id, clearance) {
  const clear = new Map(CHOICES.map((colour) => [colour, Math.min(clearance(colour), AMPLE)]));
  const most = Math.max(...clear.values());
  if (hasColour(id) && clear.get(paintOf(id)) > most * 0.8 && most < APART) return;
  const chosen = CHOICES.filter((colour) => clear.get(colour) === most).reduce((best, colour) =>
    room.get(colour) > room.get(best) ? colour : best,
  );
  setColour(id, chosen);
  for (const [colour, was] of room)
    if (was < Infinity || colour === chosen) room.set(colour, Math.min(was, distance(colour, chosen)));
}

// For each person, those who share a shot or a sentence with them. A take's performers are all on one stage.
// A long pan can show more people than there are hues, so a distance counts double for two never seen at once.
function companyOf() {
  const company = new Map([...state.people.keys()].map((id) => [id, new Map()]));
  const join = (one, other, ease) =>
    one !== other && company.get(one)?.set(other, Math.min(ease, company.get(one).get(other) ?? ease));
  const personOf = ({ person }) => person;
  const inShot = new Map();
  for (const track of tracks.values()) {
    const shot = shots.findLastIndex(([start]) => start <= spanOf(track)[0] + 0.002);
    inShot.set(shot, (inShot.get(shot) ?? new Set()).add(track));
  }
  const joinAll = (people, ease) => people.forEach((one) => people.forEach((other) => join(one, other, ease)));
  for (const group of inShot.values()) {
    joinAll(new Set([...group].map(personOf)), 2);
    let seen = [];
    for (const track of [...group].sort((one, other) => spanOf(one)[0] - spanOf(other)[0])) {
      seen = [...seen.filter((other) => spanOf(other)[1] >= spanOf(track)[0]), track];
      joinAll(seen.map(personOf), 1);
    }
  }
  const inSentence = state.cues.map((cue) => cue.mentions.map(personOf));
  for (const group of isFilm ? inSentence : [[...company.keys()]]) joinAll(group, 1);
  return company;
}

// A thin box is told by its hue, so a pale green and a vivid one are close.
function placeOf(colour) {
  const [lightness, ...tint] = oklab(colour);
  return [lightness / 8, ...tint.map((value) => (0.16 * value) / (Math.hypot(...tint) || 1))];
}

function oklab(hex) {
  const times = (matrix, vector) => matrix.map((row) => row.reduce((sum, value, at) => sum + value * vector[at], 0));
  const linear = [1, 3, 5]
    .map((at) => parseInt(hex.slice(at, at + 2), 16) / 255)
    .map((value) => (value > 0.04045 ? ((value + 0.055) / 1.055) ** 2.4 : value / 12.92));
  const toCones = [
    [0.4122, 0.5363, 0.0514],
    [0.2119, 0.6807, 0.1074],
    [0.0883, 0.2817, 0.63],
  ];
  const toLab = [
    [0.2105, 0.7936, -0.0041],
    [1.978, -2.4286, 0.4506],
    [0.0259, 0.7828, -0.8087],
  ];
  return times(toLab, times(toCones, linear).map(Math.cbrt));
}
