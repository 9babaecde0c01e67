// Times and counts as the page writes and reads them.

export function clock(seconds, decimals = 1) {
  const unit = 10 ** decimals;
  const whole = Math.round(seconds * unit);
  const [hours, minutes] = [Math.floor(whole / unit / 3600), Math.floor(whole / unit / 60) % 60];
  const rest = ((whole % (60 * unit)) / unit).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return hours ? `${hours}:${String(minutes).padStart(2, "0")}:${rest}` : `${minutes}:${rest}`;
}

export const stretchIn = (span) => span.map((time) => clock(time)).join(" to ");

// "75.5", "75,5 s" and "1:15.5" are the same. NaN for anything else.
export function secondsIn(typed) {
  const text = typed.trim().replace(",", ".").replace(/\s*s$/i, "");
  return /^(\d+:){0,2}(\d+\.?\d*|\.\d+)$/.test(text) ? text.split(":").reduce((sum, part) => sum * 60 + +part, 0) : NaN;
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// A screen reader takes 1:15 for a time of day.
export function aloud(seconds) {
  const tenths = Math.round(seconds * 10);
  const parts = {
    hour: Math.floor(tenths / 36000),
    minute: Math.floor(tenths / 600) % 60,
    second: (tenths % 600) / 10,
  };
  const said = Object.entries(parts).filter(([, count]) => count);
  return said.map(([unit, count]) => counted(count, unit)).join(" ") || "0 seconds";
}
