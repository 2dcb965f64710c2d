// The page's copy of the scene, and its last seconds. viewer/encode.go describes the frames that it is made from.
import { add, corners, diagonal, emptyBox, enclose, rotate } from './math.js';

export const DYNAMIC = 1, SENSOR = 2, BONE = 4, CHARACTER = 8, WHEEL = 16; // the flags of a part
export const PART_WORDS = 12;
export const ROW = 1024; // objects in a row of the texture of poses
const POSE_WORDS = 8;
const HISTORY_MS = 10_000, HISTORY_BYTES = 160e6;

export function decode(buffer) {
  let at = 0;
  const section = () => {
    const words = new Uint32Array(buffer, at + 4, new Uint32Array(buffer, at, 1)[0]);
    at += 4 + words.byteLength;
    return words;
  };
  const shapes = section(), header = JSON.parse(new TextDecoder().decode(section()));
  return { header, shapes, arrivals: section(), parts: section(), poses: section().slice(), lines: floatsOf(section().slice()) };
}

const floatsOf = words => new Float32Array(words.buffer, words.byteOffset, words.length);

export class World {
  poses = new Float32Array(ROW * POSE_WORDS); // for each object: position, state, rotation
  shapes = new Map([[0, { parts: new Set(), changed: true }]]); // by number; 0 is a sphere or capsule
  parts = []; // of each object
  removedAt = []; // the frame in which each object left
  history = []; // the frames that changed something, oldest first
  cursor = -1; // the entry of history that is shown
  bytes = 0; // of history
  elapsed = 0; // milliseconds, less pauses

  get shown() { return this.history[this.cursor]; }
  get live() { return this.cursor === this.history.length - 1; }
  position(object) { return [...this.poses.subarray(object * POSE_WORDS, object * POSE_WORDS + 3)]; }
  rotation(object) { return [...this.poses.subarray(object * POSE_WORDS + 4, object * POSE_WORDS + 8)]; }
  present(object) { return this.poses[object * POSE_WORDS + 3] > 0; }

  // accept applies the next frame. One that comes while the past is shown is kept for later.
  accept({ header, shapes, arrivals, parts, poses, lines }) {
    const now = performance.now(), last = this.history.at(-1), live = this.live;
    this.readShapes(shapes);
    this.readParts(arrivals, parts);
    for (let i = 0; i < poses.length; i += 1 + POSE_WORDS) {
      if (poses[i + 4] === 0) this.removedAt[poses[i]] = header.frame;
    }
    if (last && poses.length === 0 && !header.dropped && header.step === last.header.step) {
      this.bytes += lines.byteLength - last.lines.byteLength;
      Object.assign(last, { header: { ...header, dropped: last.header.dropped }, lines });
    } else {
      this.elapsed += last?.header.paused ? 1000 / 60 : Math.min(now - (this.heard ?? now), 1000);
      this.history.push({ header, poses, lines, time: this.elapsed });
      this.bytes += poses.byteLength + lines.byteLength;
    }
    this.heard = now;
    if (live) this.seek(this.history.length - 1);
    this.forget(entry => this.bytes > HISTORY_BYTES || this.elapsed - entry.time > HISTORY_MS);
  }

  readShapes(words) {
    for (let at = 0; at < words.length;) {
      const [number, points, triangles] = words.subarray(at, at += 3);
      const vertices = floatsOf(words.subarray(at, at += 3 * points)), box = emptyBox();
      for (let i = 0; i < vertices.length; i += 3) enclose(box, [vertices[i], vertices[i + 1], vertices[i + 2]]);
      this.shapes.set(number, { vertices, indices: words.subarray(at, at += 3 * triangles), box, parts: new Set() });
    }
  }

  readParts(arrivals, words) {
    for (const object of arrivals) {
      if (this.parts[object]) { // the number is used again, so its last holder can no longer be shown
        this.forget(entry => entry.header.frame < this.removedAt[object]);
        for (const part of this.parts[object]) part.shape.changed = part.shape.parts.delete(part);
      }
      this.parts[object] = [];
    }
    if (this.parts.length * POSE_WORDS > this.poses.length) {
      const old = this.poses;
      this.poses = new Float32Array(Math.ceil(1.5 * this.parts.length / ROW) * ROW * POSE_WORDS);
      this.poses.set(old);
    }
    for (let at = 0; at < words.length; at += PART_WORDS) {
      const part = { object: words[at], shape: this.shapes.get(words[at + 1]), color: words[at + 2], flags: words[at + 3], words: words.slice(at, at + PART_WORDS) };
      this.parts[part.object].push(part);
      part.shape.parts.add(part);
      part.shape.changed = true;
    }
  }

  // forget drops the oldest entries while they are too old, short of the one that is shown.
  forget(tooOld) {
    for (; this.cursor > 0 && tooOld(this.history[0]); this.cursor--) {
      const { header, poses, lines } = this.history.shift();
      this.bytes -= poses.byteLength + lines.byteLength;
      for (const number of header.dropped ?? []) this.shapes.delete(number);
    }
  }

  // seek shows an entry of history. Applying an entry swaps its poses with the world's, which makes it its own undo.
  seek(index) {
    while (this.cursor < index) this.swap(this.history[++this.cursor].poses);
    while (this.cursor > index) this.swap(this.history[this.cursor--].poses);
  }

  swap(changes) {
    const poses = new Uint32Array(this.poses.buffer);
    for (let i = 0; i < changes.length;) {
      for (let at = changes[i++] * POSE_WORDS, end = at + POSE_WORDS; at < end; at++, i++) {
        const old = poses[at];
        poses[at] = changes[i];
        changes[i] = old;
      }
    }
  }

  * presentParts() {
    for (let object = 0; object < this.parts.length; object++) {
      if (this.present(object)) yield* this.parts[object];
    }
  }

  // boxOf grows a box to hold a part.
  boxOf(part, box = emptyBox()) {
    const at = this.position(part.object), turn = this.rotation(part.object), own = floatsOf(part.words);
    const a = own.subarray(4, 8), b = own.subarray(8), place = p => add(at, rotate(turn, p));
    if (!part.shape.box) return enclose(enclose(box, place(a), a[3]), place(b), b[3]);
    for (const corner of corners(part.shape.box)) enclose(box, place(add(a, rotate(b, corner))));
    return box;
  }

  // extent returns a box around everything, or around the action if the scenery is far larger.
  extent(everything) {
    const action = emptyBox(), all = emptyBox();
    for (const part of this.presentParts()) this.boxOf(part, part.flags & (DYNAMIC | BONE | CHARACTER) ? action : all);
    if (diagonal(action) === 0) return all;
    enclose(enclose(all, action[0]), action[1]);
    return everything || diagonal(all) < 1.5 * diagonal(action) ? all : action;
  }
}
