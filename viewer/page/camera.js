import { add, clamp, corners, cross, diagonal, dot, fromRows, middle, normalize, scale, sub } from './math.js';

const halfHeight = Math.tan(Math.PI / 8); // of the view, at a distance of 1

// A Camera orbits a target. Points on the screen run from -1 to 1, right and up.
export class Camera {
  target = [0, 0, 0];
  distance = 10;
  yaw = 0.5;
  pitch = 0.45;
  aspect = 1;

  get back() { return [Math.sin(this.yaw) * Math.cos(this.pitch), Math.sin(this.pitch), Math.cos(this.yaw) * Math.cos(this.pitch)]; }
  get right() { return [Math.cos(this.yaw), 0, -Math.sin(this.yaw)]; }
  get up() { return cross(this.back, this.right); }
  get eye() { return add(this.target, this.back, this.distance); }

  orbit(dx, dy) {
    this.yaw -= dx * 2 * this.aspect;
    this.pitch = clamp(this.pitch - dy * 2, -1.55, 1.55);
  }

  pan(dx, dy) {
    const reach = -this.distance * halfHeight;
    this.target = add(add(this.target, this.right, dx * reach * this.aspect), this.up, dy * reach);
  }

  zoom(factor) { this.distance = clamp(this.distance * factor, 0.02, 1e6); }

  // frame backs away from a box's middle until all its corners are in view.
  frame(box) {
    if (diagonal(box) === 0) return;
    const clear = 0.85 * halfHeight; // of the panels
    this.target = middle(box);
    this.distance = Math.max(...corners(box).map(corner => sub(corner, this.target)).map(p =>
      dot(p, this.back) + Math.max(Math.abs(dot(p, this.up)), Math.abs(dot(p, this.right)) / this.aspect) / clear));
  }

  // depthOf returns how far a point is in front of the eye, and pointAt the point at that depth under the pointer.
  depthOf(point) { return dot(sub(this.eye, point), this.back); }

  pointAt(x, y, depth) {
    const ray = add(add(scale(this.back, -1), this.right, x * halfHeight * this.aspect), this.up, y * halfHeight);
    return add(this.eye, ray, depth);
  }

  // along returns the direction on the ground that is so far to the right and ahead.
  along(right, ahead) { return normalize(add(scale(this.right, right), cross([0, 1, 0], this.right), ahead)); }

  // matrix takes positions relative to the eye. With a zoom, it magnifies the screen about (x, y).
  matrix(zoom = [1, 1], x = 0, y = 0) {
    const ahead = scale(this.back, -1), near = this.distance / 100;
    const row = (axis, half, centre, magnify) => [scale(add(scale(axis, 1 / half), ahead, -centre), magnify), 0];
    const beyond = 0.99999; // keeps the farthest things just inside the far plane
    return fromRows(row(this.right, halfHeight * this.aspect, x, zoom[0]), row(this.up, halfHeight, y, zoom[1]), [scale(ahead, beyond), -2 * near], [ahead, 0]);
  }

  // sunMatrix takes the same positions into a box about the target, seen from the sun.
  sunMatrix(sun) {
    const reach = this.distance * 1.1, across = normalize(cross([0, 1, 0], sun)), centre = scale(this.back, -this.distance);
    const row = (axis, half) => [scale(axis, 1 / half), -dot(axis, centre) / half];
    return { reach, matrix: fromRows(row(across, reach), row(cross(sun, across), reach), row(sun, -6 * reach), [[0, 0, 0], 1]) };
  }
}
