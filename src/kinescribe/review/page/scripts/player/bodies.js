// The bodies in 3D over a floor, with a camera that follows them.
import { LEFT, paintOf, RIGHT } from "colours";
import { $, button, clamp, element } from "dom";
import { Mannequin } from "mannequin";
import { player } from "player";
import { data, on } from "store";
import * as THREE from "three.bundle";

const BACKGROUND = "#171b23";
// Round from the performer's front, and down from overhead, in radians.
const VIEWS = { Front: [0, 1.45], Side: [Math.PI / 2, 1.45], Top: [0, 0.05] };
const TRAIL = { seconds: 4, points: 80 };
const [FLOOR, TILE] = [80, 0.5]; // metres

export function showBodies() {
  const { figures, fps, has_floor: hasFloor } = data.picture;
  const bodies = figures.map((one) => new Mannequin(one, fps, figures.length > 1 ? paintOf(one.person) : "#dfe4ec"));
  const leg = Math.max(...figures.map((one) => one.leg));
  const renderer = new THREE.WebGLRenderer({ antialias: true });
  const camera = new THREE.PerspectiveCamera(32, 1, 0.05, 300);
  const controls = new THREE.OrbitControls(camera, renderer.domElement);
  const { scene, floor, sun } = room(hasFloor);
  const trails = bodies.map(trail);
  const lost = element("p", { class: "notice", hidden: true }, "The capture was lost here.");
  scene.add(...bodies.map((body) => body.group), ...(hasFloor ? trails : []));
  renderer.shadowMap.enabled = true;
  Object.assign(controls, { enablePan: false, minDistance: leg, maxDistance: 60 * leg, maxPolarAngle: Math.PI / 2 });

  let request = 0;
  let framing = 1;
  const redraw = () => (request ||= requestAnimationFrame(draw));

  function draw() {
    const centre = centreOf(bodies, player.time, leg);
    camera.position.add(centre.clone().sub(controls.target));
    controls.target.copy(centre);
    // The camera backs away as performers part, from wherever the user has put it.
    const spread = Math.max(...bodies.map((body) => smoothHips(body, player.time).sub(centre).setY(0).length()));
    const needed = 1 + (spread / leg) * 0.5 * Math.max(1, 1.5 / camera.aspect);
    camera.position.lerp(centre, 1 - needed / framing);
    framing = needed;
    controls.update();
    const distance = controls.getDistance();
    Object.assign(scene.fog, { near: distance + leg, far: distance + 11 * leg });
    floor.position.set(Math.round(centre.x / TILE) * TILE, 0, Math.round(centre.z / TILE) * TILE);
    sun.position.copy(centre).add({ x: 1.5, y: 6, z: 2 });
    sun.target.position.copy(centre);
    bodies.forEach((body, at) => {
      body.pose(player.time);
      layTrail(trails[at], body);
    });
    lost.hidden = bodies.some((body) => body.group.visible);
    renderer.render(scene, camera);
    request = 0;
  }

  const orbit = () => new THREE.Spherical().setFromVector3(camera.position.clone().sub(controls.target));
  function look(theta, phi, radius = orbit().radius) {
    camera.position.setFromSphericalCoords(radius, clamp(phi, 0.05, Math.PI / 2), theta).add(controls.target);
    redraw();
  }

  const label = "The skeleton in 3D. Arrow keys turn the view, and plus and minus zoom.";
  const canvas = Object.assign(renderer.domElement, { tabIndex: 0, role: "img", ariaLabel: label });
  canvas.onkeydown = (event) => {
    const turns = { ArrowLeft: [1, 0, 0], ArrowRight: [-1, 0, 0], ArrowUp: [0, -1, 0], ArrowDown: [0, 1, 0] };
    const move = { ...turns, "+": [0, 0, -1], "=": [0, 0, -1], "-": [0, 0, 1] }[event.key];
    if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const { theta, phi, radius } = orbit();
    look(theta + move[0] * 0.2, phi + move[1] * 0.12, radius * 1.15 ** move[2]);
  };
  const views = Object.entries(VIEWS).map(([name, [theta, phi]]) =>
    button({ onclick: () => look(bodies[0].headingAt(player.time) + theta, phi) }, name),
  );
  const key = [element("span", { "--person": LEFT }, "Left"), element("span", { "--person": RIGHT }, "Right")];
  const stage = $("#stage");
  stage.append(
    canvas,
    lost,
    element("p", { class: "key" }, key),
    element("div", { class: "views", role: "group", "aria-label": "View from" }, views),
  );

  new ResizeObserver(() => {
    renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    renderer.setSize(stage.clientWidth, stage.clientHeight, false);
    camera.aspect = stage.clientWidth / stage.clientHeight;
    camera.updateProjectionMatrix();
    draw();
  }).observe(stage);
  controls.addEventListener("change", redraw);
  on("time", redraw);
  look(bodies[0].headingAt(player.time) + 0.5, 1.33, (bodies.every(isUpperOnly) ? 3.8 : 5.4) * leg);
}

const isUpperOnly = (body) => body.figure.seen === "upper";
const meanOf = (points) => points.reduce((sum, one) => sum.add(one), new THREE.Vector3()).divideScalar(points.length);
// Averaged over a second, so that the camera doesn't bob with each step.
const smoothHips = (body, time) => meanOf([-0.5, -0.25, 0, 0.25, 0.5].map((later) => body.hipsAt(time + later)));

function centreOf(bodies, time, leg) {
  const centre = meanOf(bodies.map((body) => smoothHips(body, time)));
  if (!data.picture.has_floor) return centre.setY(centre.y + (bodies.every(isUpperOnly) ? 0.45 : 0.15) * leg);
  return centre.setY(clamp(1.08 * leg, centre.y - 0.15 * leg, centre.y + 0.6 * leg));
}

function room(hasFloor) {
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(BACKGROUND);
  scene.fog = new THREE.Fog(BACKGROUND);
  const sun = Object.assign(new THREE.DirectionalLight("#ffffff", 1.7), { castShadow: true });
  sun.shadow.mapSize.set(1024, 1024);
  sun.shadow.radius = 3;
  const ground = new THREE.PlaneGeometry(FLOOR, FLOOR, 16, 16).rotateX(-Math.PI / 2);
  const floor = new THREE.Mesh(ground, new THREE.MeshLambertMaterial({ map: tiles() }));
  Object.assign(floor, { receiveShadow: true, visible: hasFloor });
  scene.add(floor, sun, sun.target, new THREE.HemisphereLight("#ffffff", "#596275", 1.7));
  return { scene, floor, sun };
}

function tiles() {
  const context = element("canvas", { width: 128, height: 128 }).getContext("2d");
  Object.assign(context, { fillStyle: "#2c3444", strokeStyle: "#4a566e", lineWidth: 2 }).fillRect(0, 0, 128, 128);
  context.strokeRect(0, 0, 128, 128);
  const texture = new THREE.CanvasTexture(context.canvas);
  texture.repeat.setScalar(FLOOR / TILE);
  const wrap = THREE.RepeatWrapping;
  return Object.assign(texture, { wrapS: wrap, wrapT: wrap, anisotropy: 8, colorSpace: THREE.SRGBColorSpace });
}

function trail() {
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute("position", new THREE.Float32BufferAttribute(TRAIL.points * 3, 3));
  return Object.assign(new THREE.Line(geometry, new THREE.LineBasicMaterial({ color: "#b7c0d0" })), {
    frustumCulled: false,
  });
}

function layTrail(line, body) {
  const { position } = line.geometry.attributes;
  for (let at = 0; at < TRAIL.points; at++) {
    const { x, z } = body.hipsAt(player.time - (at / TRAIL.points) * TRAIL.seconds);
    position.setXYZ(at, x, 0.005, z);
  }
  position.needsUpdate = true;
}
