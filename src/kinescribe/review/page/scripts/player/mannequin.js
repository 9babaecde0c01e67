// One body: its positions over time, and the shapes that show them.
import { LEFT, RIGHT } from "colours";
import { bytesOf, clamp } from "dom";
import * as THREE from "three.bundle";

// As in motion/joints.py. Each is the left joint, and the right one follows it.
const [SHOULDER, ELBOW, WRIST, HIP, KNEE, ANKLE, HEAD, JOINTS] = [0, 2, 4, 6, 8, 10, 12, 13];
// Each joint's radius, in leg lengths.
const LIMBS = {
  upper: [
    [SHOULDER, 0.056],
    [ELBOW, 0.043],
    [WRIST, 0.034],
  ],
  lower: [
    [HIP, 0.08],
    [KNEE, 0.058],
    [ANKLE, 0.043],
  ],
};
const HEAD_RADIUS = 0.115;
const UP = new THREE.Vector3(0, 1, 0);
const BALL = new THREE.SphereGeometry(1, 24, 16);
const between = (one, other) => one.clone().lerp(other, 0.5);

export class Mannequin {
  constructor(figure, fps, colour) {
    Object.assign(this, { figure, fps, group: new THREE.Group(), placers: [] });
    this.positions = new Float32Array(bytesOf(figure.positions).buffer);
    this.frames = this.positions.length / 3 / JOINTS;
    const [left, right, trunk] = [LEFT, RIGHT, colour].map(
      (color) => new THREE.MeshStandardMaterial({ color, roughness: 0.6 }),
    );
    for (const [half, chain] of Object.entries(LIMBS)) {
      if (figure.seen === "whole" || figure.seen === half)
        [left, right].forEach((paint, side) => this.addLimb(chain, side, paint));
    }
    if (figure.seen === "lower") this.addBone(trunk, 0.07, 0.07, (pose) => [pose[HIP], pose[HIP + 1]]);
    else this.addTrunk(trunk);
  }

  jointAt(time, joint) {
    const { stretches } = this.figure;
    const [row, first] = stretches.findLast(([, start]) => start <= time * this.fps) ?? stretches[0];
    const frame = clamp(row + time * this.fps - first, 0, this.frames - 1);
    const at = (whole) => new THREE.Vector3().fromArray(this.positions, (whole * JOINTS + joint) * 3);
    return at(Math.floor(frame)).lerp(at(Math.ceil(frame)), frame % 1);
  }

  hipsAt(time) {
    return between(this.jointAt(time, HIP), this.jointAt(time, HIP + 1));
  }

  // About the vertical, from +Z.
  headingAt(time) {
    const leftward = this.jointAt(time, HIP).sub(this.jointAt(time, HIP + 1));
    return Math.atan2(-leftward.z, leftward.x);
  }

  // Nothing is drawn while the capture was lost.
  pose(time) {
    this.group.visible = !this.figure.gaps.some(([lost, found]) => lost <= time && time < found);
    const pose = Array.from({ length: JOINTS }, (_, joint) => this.jointAt(time, joint));
    for (const place of this.placers) place(pose);
  }

  add(geometry, paint, place) {
    const mesh = Object.assign(new THREE.Mesh(geometry, paint), { castShadow: true });
    this.group.add(mesh);
    this.placers.push((pose) => place(mesh, pose));
    return mesh;
  }

  addBall(paint, radius, centre) {
    this.add(BALL, paint, (mesh, pose) => mesh.position.copy(centre(pose))).scale.setScalar(radius * this.figure.leg);
  }

  addBone(paint, near, far, ends) {
    const { leg } = this.figure;
    this.add(new THREE.CylinderGeometry(far * leg, near * leg, 1, 20), paint, (mesh, pose) => {
      const [from, to] = ends(pose);
      mesh.position.copy(between(from, to));
      mesh.scale.y = from.distanceTo(to);
      mesh.quaternion.setFromUnitVectors(UP, to.clone().sub(from).normalize());
    });
  }

  addLimb(chain, side, paint) {
    chain.forEach(([joint, radius], at) => {
      const next = chain[at + 1];
      this.addBall(paint, radius * (next ? 1.04 : 1.45), (pose) => pose[joint + side]);
      if (next) this.addBone(paint, radius, next[1], (pose) => [pose[joint + side], pose[next[0] + side]]);
    });
  }

  addTrunk(paint) {
    const { leg } = this.figure;
    const neck = (pose) => between(pose[SHOULDER], pose[SHOULDER + 1]);
    const pelvis = (pose) => between(pose[HIP], pose[HIP + 1]);
    const head = (pose) => {
      const rise = pose[HEAD].clone().sub(neck(pose));
      return rise.setLength(clamp(rise.length(), 2.2 * HEAD_RADIUS * leg, 2.8 * HEAD_RADIUS * leg)).add(neck(pose));
    };
    // An egg on the spine, turned and sized by a pair of joints.
    const egg = (pair, along, height, depth, widest) => (mesh, pose) => {
      const spine = neck(pose).sub(pelvis(pose));
      const across = pose[pair].clone().sub(pose[pair + 1]);
      const up = spine.clone().normalize();
      const forward = across.clone().cross(up).normalize();
      mesh.position.copy(pelvis(pose)).addScaledVector(spine, along);
      mesh.quaternion.setFromRotationMatrix(new THREE.Matrix4().makeBasis(up.clone().cross(forward), up, forward));
      mesh.scale.set(clamp(across.length() * 0.47, 0.14 * leg, widest * leg), spine.length() * height, depth * leg);
    };
    const chest = this.add(BALL, paint, egg(SHOULDER, 0.72, 0.37, 0.115, 0.21));
    this.add(BALL, paint, egg(HIP, 0.1, 0.22, 0.1, 0.17));
    this.addBone(paint, 0.08, 0.07, (pose) => [pelvis(pose), between(pelvis(pose), neck(pose))]);
    this.addBone(paint, 0.042, 0.042, (pose) => [pose[SHOULDER], pose[SHOULDER + 1]]);
    this.addBone(paint, 0.042, 0.038, (pose) => [neck(pose), head(pose)]);
    this.addBall(paint, HEAD_RADIUS, head);
    // A badge tells the front from the back. Which way the head looks isn't known, so it has no face.
    const badge = new THREE.Mesh(BALL, new THREE.MeshStandardMaterial({ color: "#39414f" }));
    badge.position.set(0, 0.3, 0.88);
    badge.scale.set(0.2, 0.17, 0.14);
    chest.add(badge);
  }
}
