// Playing the cards that are in view: a figure on a plain canvas, which needs no GPU, or a film's frames.
import { bytesOf } from "dom";

const [RATE, UNIT, POINTS] = [15, 36, 14];
const [LEFT, RIGHT, MIDDLE] = ["#6cb8ff", "#ffa45c", "#dfe5ee"];
// Joints go shoulders, elbows, wrists, hips, knees and ankles, the left first, and then the head.
const LIMBS = [0, 1].flatMap((side) => [0, 2, 6, 8].map((top) => [top + side, top + side + 2, side ? RIGHT : LEFT]));
const [TURN, TILT] = [0.6, 0.22];
const LONGEST_LOOP = 12;
const players = new Map();
const inView = new Set();
const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) isIntersecting ? inView.add(target) : inView.delete(target);
  if (playback.isPaused) drawAll();
});
export const playback = { isPaused: false, seconds: 0, redraws: 0 };
let last = 0;

export function play(canvas, card) {
  const scale = Math.min(devicePixelRatio, 2);
  Object.assign(canvas, { width: 220 * scale, height: 165 * scale });
  players.set(canvas, card.figure === null ? filmOf(card) : figureOf(card));
  watcher.observe(canvas);
}

requestAnimationFrame(function tick(now) {
  if (!playback.isPaused) {
    playback.seconds += Math.min(now - last, 100) / 1000;
    drawAll();
  }
  last = now;
  requestAnimationFrame(tick);
});

function drawAll() {
  for (const canvas of players.keys()) {
    if (!canvas.isConnected) [players, inView].forEach((all) => all.delete(canvas), watcher.unobserve(canvas));
  }
  for (const canvas of inView) {
    const context = canvas.getContext("2d");
    context.reset();
    players.get(canvas)?.(context, canvas);
  }
  playback.redraws++;
}

function figureOf(card) {
  const values = new Int8Array(bytesOf(card.figure).buffer);
  const frames = values.length / (3 * POINTS);
  // A clip that doesn't loop rests on its last pose, so that its end can be told from its start.
  const round = card.facts.includes("loops") ? Math.max(frames - 0.5, 1) : frames + 0.5 * RATE;
  return (context, { width, height }) => {
    if (!frames) return;
    const at = Math.min(
      playback.isPaused && !playback.seconds ? frames / 2 : (playback.seconds * RATE) % round,
      frames - 1,
    );
    const [before, after] = [Math.floor(at), Math.ceil(at)].map((frame) => frame * 3 * POINTS);
    const value = (place) =>
      (values[before + place] + (at % 1) * (values[after + place] - values[before + place])) / UNIT;
    const leg = height / 2.85;
    const seen = (x, y, z) => {
      const depth = z * Math.cos(TURN) - x * Math.sin(TURN);
      return [
        width / 2 + leg * (x * Math.cos(TURN) + z * Math.sin(TURN)),
        0.84 * height - leg * (y - TILT * depth),
        depth,
      ];
    };
    drawGround(
      context,
      seen,
      [0, 2].map((axis) => values[before + 3 * (POINTS - 1) + axis] / UNIT),
      leg,
    );
    drawBody(
      context,
      Array.from({ length: POINTS - 1 }, (_, joint) => seen(...[0, 1, 2].map((axis) => value(3 * joint + axis)))),
      leg,
    );
  };
}

// The dots slide past a figure that travels.
function drawGround(context, seen, [across, ahead], leg) {
  context.fillStyle = "#566176";
  for (let x = -1.5; x <= 2; x += 0.5) {
    for (let z = -1.5; z <= 2; z += 0.5) {
      const [left, top] = seen(x - (across % 0.5), -0.06, z - (ahead % 0.5));
      context.fillRect(left, top, leg / 36, leg / 48);
    }
  }
}

function drawBody(context, joints, leg) {
  const between = (one, other) => one.map((value, axis) => (value + other[axis]) / 2);
  const [neck, pelvis] = [between(joints[0], joints[1]), between(joints[6], joints[7])];
  const parts = [
    ...LIMBS.map(([top, tip, colour]) => [joints[top], joints[tip], colour, 0.085]),
    [neck, pelvis, MIDDLE, 0.17],
    [joints[0], joints[1], MIDDLE, 0.085],
    [joints[6], joints[7], MIDDLE, 0.085],
    [between(neck, joints[12]), joints[12], MIDDLE, 0.07],
    [joints[12], joints[12], MIDDLE, 0.24],
  ];
  context.lineCap = "round";
  for (const [from, to, colour, thickness] of parts.sort(
    (one, other) => one[0][2] + one[1][2] - other[0][2] - other[1][2],
  )) {
    Object.assign(context, { strokeStyle: colour, lineWidth: thickness * leg });
    context.beginPath();
    context.moveTo(from[0], from[1]);
    context.lineTo(to[0] + 0.01, to[1]);
    context.stroke();
  }
}

// Its frames are fetched when it first comes into view. One that can't be had stays blank, and its page says why.
function filmOf({ id, start, end }) {
  let frames = null;
  return (context, { width, height }) => {
    if (!frames) {
      frames = [];
      fetch(`frames/${id}/${start.toFixed(3)}/${end.toFixed(3)}`)
        .then((response) => response.json())
        .then((all) => Promise.all(all.map((jpeg) => createImageBitmap(new Blob([bytesOf(jpeg)])))))
        .then((pictures) => (frames.push(...pictures), playback.isPaused && drawAll()))
        .catch(() => {});
    }
    const picture = frames[Math.floor(((playback.seconds / Math.min(end - start, LONGEST_LOOP)) % 1) * frames.length)];
    if (!picture) return;
    const scale = Math.min(width / picture.width, height / picture.height);
    const [across, down] = [picture.width * scale, picture.height * scale];
    context.drawImage(picture, (width - across) / 2, (height - down) / 2, across, down);
  };
}
