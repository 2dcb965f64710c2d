// Vectors are [x, y, z], rotations [x, y, z, w], and matrices 16 numbers by columns.

export const add = (a, b, s = 1) => [a[0] + b[0] * s, a[1] + b[1] * s, a[2] + b[2] * s];
export const sub = (a, b) => add(a, b, -1);
export const scale = (a, s) => [a[0] * s, a[1] * s, a[2] * s];
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
export const length = a => Math.sqrt(dot(a, a));
export const normalize = a => scale(a, 1 / (length(a) || 1));
export const clamp = (x, least, most) => Math.min(Math.max(x, least), most);
export const rotate = (q, v) => add(v, cross(q, add(cross(q, v), v, q[3])), 2);
export const unrotate = (q, v) => rotate([-q[0], -q[1], -q[2], q[3]], v);

// A box is [min, max].
export const emptyBox = () => [[Infinity, Infinity, Infinity], [-Infinity, -Infinity, -Infinity]];
export const diagonal = box => box[0][0] <= box[1][0] ? length(sub(box[1], box[0])) : 0;
export const middle = box => scale(add(box[0], box[1]), 0.5);

export function enclose(box, point, radius = 0) {
  for (let i = 0; i < 3; i++) {
    box[0][i] = Math.min(box[0][i], point[i] - radius);
    box[1][i] = Math.max(box[1][i], point[i] + radius);
  }
  return box;
}

export const corners = box => [0, 1, 2, 3, 4, 5, 6, 7].map(i => [box[i & 1][0], box[i >> 1 & 1][1], box[i >> 2][2]]);

// fromRows returns the matrix whose rows are each given as a vector and a constant.
export function fromRows(...rows) {
  return Float32Array.from({ length: 16 }, (_, i) => i < 12 ? rows[i & 3][0][i >> 2] : rows[i & 3][1]);
}
