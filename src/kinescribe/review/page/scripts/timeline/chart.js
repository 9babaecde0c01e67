// Drawing the timeline's lanes for a stretch of time, and finding what lies under a point.
import { DARK, INK, LINE, MUTED } from "colours";
import { freshContext } from "dom";
import { described } from "store";
import { clock } from "wording";

export const [GUTTER, RULER] = [68, 30];
const TICKS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];
const FONT = "12px system-ui, sans-serif";

export class Chart {
  lanes = [];

  constructor(canvas, from, seconds) {
    Object.assign(this, { canvas, from, seconds, width: 1 });
  }

  xOf = (time) => GUTTER + ((time - this.from) / this.seconds) * this.width;
  timeOf = (x) => this.from + ((x - GUTTER) / this.width) * this.seconds;
  topOf = (lane, block) => RULER + lane.top + block.row * (lane.height + 2);

  // `slack` is in pixels, and `preferred` wins where blocks touch.
  blockAt(x, y, slack, preferred) {
    const isUnder = (lane, block) =>
      y >= this.topOf(lane, block) &&
      y <= this.topOf(lane, block) + lane.height &&
      x >= this.xOf(block.start) - slack * preferred(block) &&
      x <= this.xOf(block.end) + slack * preferred(block);
    const found = this.lanes.flatMap((lane) => lane.blocks.filter((block) => isUnder(lane, block)));
    return found.find(preferred) ?? found.at(-1);
  }

  draw(isChosen) {
    this.canvas.style.height = `${RULER + this.lanes.at(-1).bottom + 4}px`;
    this.width = Math.max(this.canvas.clientWidth - GUTTER - 12, 1);
    const context = Object.assign(freshContext(this.canvas), { font: FONT, textBaseline: "middle", fillStyle: MUTED });
    for (const lane of this.lanes) context.fillText(lane.name, 12, RULER + lane.top + lane.height / 2 + 1);
    context.beginPath();
    context.rect(GUTTER - 1, 0, this.width + 2, this.canvas.clientHeight);
    context.clip();
    this.drawRuler(context);
    for (const lane of this.lanes) {
      const shown = lane.blocks.filter((block) => block.end >= this.from && block.start <= this.from + this.seconds);
      for (const block of [...shown, ...shown.filter(isChosen)]) this.drawBlock(context, lane, block, isChosen(block));
    }
    this.shade(context, GUTTER - 1, this.xOf(described[0]));
    this.shade(context, this.xOf(described[1]), GUTTER + this.width + 1);
  }

  shade(context, from, to) {
    const [left, right] = [Math.max(from, GUTTER - 1), Math.min(to, GUTTER + this.width + 1)];
    const [label, height] = ["not described", this.canvas.clientHeight];
    if (right - left < 2) return;
    Object.assign(context, { fillStyle: `${DARK}bb` }).fillRect(left, RULER - 4, right - left, height);
    const spare = right - left - context.measureText(label).width;
    if (spare > 8) Object.assign(context, { fillStyle: MUTED }).fillText(label, left + spare / 2, height - 18);
  }

  drawRuler(context) {
    const tick = TICKS.find((seconds) => (seconds / this.seconds) * this.width > 70) ?? TICKS.at(-1);
    for (let count = Math.floor(this.from / tick); count * tick <= this.from + this.seconds; count++) {
      const x = Math.round(this.xOf(count * tick));
      context.fillStyle = LINE;
      context.fillRect(x, 8, 1, this.canvas.clientHeight);
      context.fillStyle = MUTED;
      context.fillText(clock(count * tick, tick < 1 ? 1 : 0), x + 5, 16);
    }
  }

  drawBlock(context, lane, block, isChosen) {
    const left = Math.max(this.xOf(block.start), GUTTER - 9);
    const width = Math.max(Math.min(this.xOf(block.end), GUTTER + this.width + 9) - left - 1, 1);
    const [top, { height }] = [this.topOf(lane, block), lane];
    context.fillStyle = block.colour;
    if (width < 4 && !isChosen) return context.fillRect(left, top, width, height);
    context.save();
    context.beginPath();
    context.roundRect(left, top, width, height, 4);
    context.fill();
    if (isChosen) Object.assign(context, { strokeStyle: "#ffffff", lineWidth: 3 }).stroke();
    context.clip();
    context.fillStyle = "#00000030";
    for (let x = left; block.isHatched && x < left + width; x += 8) context.fillRect(x, top, 3, height);
    const start = Math.max(left, GUTTER) + (block.word ? 2 : 5);
    const room = left + width - start - 1;
    // Part of a word could be read as another word.
    if (block.text && (block.word ? context.measureText(block.text).width <= room : room > 18)) {
      context.fillStyle = block.isDark ? INK : DARK;
      context.fillText(shortened(context, block.text, room), start, top + height / 2 + 1);
    }
    context.restore();
  }
}

function shortened(context, text, room) {
  if (context.measureText(text).width <= room) return text;
  const letters = [...text].slice(0, Math.ceil(room / 4));
  while (letters.length > 1 && context.measureText(`${letters.join("")}…`).width > room) letters.pop();
  return `${letters.join("")}…`;
}
