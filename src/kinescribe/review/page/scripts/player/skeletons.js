// Each person's skeleton, over the film's picture. Left and right have the mannequin's colours.
import { LEFT, paintOf, RIGHT } from "colours";
import { $, element, freshContext } from "dom";
import { FRAME, player } from "player";
import { on, tracks } from "store";

// Seconds between two poses beyond which the body was lost.
const LONGEST_BRIDGE = 0.3;
// Joints come in pairs, left first: shoulders, elbows, wrists, hips, knees and ankles.
const TRUNK = [0, 1, 7, 6, 0];
const LIMBS = [0, 1, 6, 7].map((top) => [top, top + 2, top + 4]);

export function skeletonLayer() {
  const posed = [...tracks.values()].filter((track) => track.poses?.length);
  const toggle = $("#skeletons");
  if (!posed.length) return toggle.remove();
  const canvas = element("canvas", { class: "skeletons", "aria-hidden": "true" });
  const draw = () => {
    const context = Object.assign(freshContext(canvas), { lineCap: "round", lineJoin: "round" });
    for (const track of posed) drawPose(context, poseAt(track.poses, player.time), paintOf(track.person));
  };
  toggle.onclick = () => {
    canvas.hidden = !canvas.hidden;
    toggle.ariaPressed = String(!canvas.hidden);
  };
  on("time change", draw);
  new ResizeObserver(draw).observe(canvas);
  return canvas;
}

// Each joint as shares of the picture, or null. There are none while the body isn't seen.
function poseAt(poses, time) {
  if (time < poses[0][0] - FRAME / 4 || time > poses.at(-1)[0] + 0.1) return [];
  const at = Math.max(
    poses.findLastIndex(([since]) => since <= time),
    0,
  );
  const [[since, from], [until, to]] = [poses[at], poses[at + 1] ?? poses[at]];
  if (until - since > LONGEST_BRIDGE || until === since) return time - since < 0.1 ? from : [];
  const share = Math.max(time - since, 0) / (until - since);
  return from.map((place, joint) => place?.map((value, axis) => value + ((to[joint] ?? place)[axis] - value) * share));
}

function drawPose(context, joints, colour) {
  const { clientWidth: width, clientHeight: height } = context.canvas;
  for (const chain of [TRUNK, ...LIMBS]) {
    context.beginPath();
    chain.forEach((joint, at) => {
      if (joints[joint])
        context[joints[chain[at - 1]] ? "lineTo" : "moveTo"](joints[joint][0] * width, joints[joint][1] * height);
    });
    // A dark edge keeps it clear on any picture.
    Object.assign(context, { strokeStyle: "#0009", lineWidth: 5 }).stroke();
    Object.assign(context, {
      strokeStyle: chain === TRUNK ? colour : chain[0] % 2 ? RIGHT : LEFT,
      lineWidth: 3,
    }).stroke();
  }
}
