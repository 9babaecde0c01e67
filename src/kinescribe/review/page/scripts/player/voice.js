// Saying each sentence as its time comes, so that a draft can be checked by ear.
import { $ } from "dom";
import { announce } from "messages";
import { player } from "player";
import { hasNoGap, on, state } from "store";

const LONGEST_TICK = 1.1;

export function startVoice() {
  const toggle = $("#aloud");
  let heardUpTo = 0;
  // Other voices send the text to a server.
  const localVoice = () =>
    globalThis.speechSynthesis?.getVoices().find((one) => one.localService && /^en/.test(one.lang));
  const hush = () => globalThis.speechSynthesis?.cancel();

  function say(text) {
    const voice = localVoice();
    if (voice)
      speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice, rate: 1.15 * player.rate }));
    else announce(text);
  }

  toggle.onclick = () => {
    toggle.ariaPressed = String(toggle.ariaPressed !== "true");
    localVoice(); // the first call starts loading them
    hush();
  };
  on("playing", () => {
    heardUpTo = player.time - 0.001;
    if (!player.isPlaying) hush();
  });
  on("time", () => {
    const [from, to] = [heardUpTo, player.time];
    heardUpTo = to;
    if (!player.isPlaying || toggle.ariaPressed !== "true" || to - from > LONGEST_TICK) return;
    for (const cue of state.cues) {
      const start = cue.spoken?.[0] ?? cue.start;
      if (from < start && start <= to && !hasNoGap(cue)) say(cue.text);
    }
  });
}
