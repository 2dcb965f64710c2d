// Draws a World. Each shape is one instanced call for each layer, and only the texture of poses changes between frames.
import { link, pixelTarget, roundMesh, shadowTarget, texture } from './gl.js';
import { add, corners, normalize } from './math.js';
import * as shaders from './shaders.js';
import { BONE, CHARACTER, DYNAMIC, PART_WORDS, ROW, SENSOR, WHEEL } from './world.js';

const SUN = normalize([0.55, 0.8, 0.3]), SHADOW_SIZE = 2048;
const POSES_UNIT = 0, SHADOWS_UNIT = 1;
const MAX_BOXES = 20_000, BOUNDS_LINE = 3;

const layerOf = ({ flags, color }) =>
  flags & SENSOR ? 'sensors' : flags & BONE ? (color >>> 24 ? 'colliders' : 'bones') :
  flags & CHARACTER ? 'characters' : flags & WHEEL ? 'wheels' : flags & DYNAMIC ? 'bodies' : 'scenery';

// layersOf returns the layers that the switches make solid, and those that they make translucent.
function layersOf({ xray, bones, sensors, characters, wheels }) {
  return {
    solid: ['bodies', !xray && 'scenery', bones && 'bones', characters && 'characters', wheels && 'wheels'].filter(Boolean),
    clear: [sensors && 'sensors', bones && 'colliders'].filter(Boolean),
  };
}

export class Renderer {
  meshes = new Map(); // by shape

  constructor(canvas) {
    const gl = this.gl = canvas.getContext('webgl2');
    if (!gl) throw new Error('This browser has no WebGL 2, which the viewer needs.');
    this.shade = link(gl, shaders.place, shaders.shade);
    this.depthOnly = link(gl, shaders.place, shaders.depthOnly);
    this.identify = link(gl, shaders.place, shaders.pick);
    this.shadeLines = link(gl, shaders.placeLine, shaders.shadeLine);
    this.shadows = shadowTarget(gl, SHADOWS_UNIT, SHADOW_SIZE);
    this.pixel = pixelTarget(gl);
    texture(gl, POSES_UNIT, gl.NEAREST); // whose unit stays the active one
    this.lines = gl.createVertexArray();
    this.lineBuffer = gl.createBuffer();
    gl.enable(gl.DEPTH_TEST);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  upload(world) {
    const { gl } = this, shapes = new Set(world.shapes.values());
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, 2 * ROW, world.poses.length / (8 * ROW), 0, gl.RGBA, gl.FLOAT, world.poses);
    for (const [shape, mesh] of this.meshes) {
      if (shapes.has(shape)) continue;
      this.meshes.delete(shape);
      gl.deleteVertexArray(mesh.array);
      for (const buffer of mesh.buffers) gl.deleteBuffer(buffer);
    }
    for (const shape of shapes) {
      if (!this.meshes.has(shape)) this.addMesh(shape);
      if (shape.changed) this.fillParts(shape);
    }
  }

  addMesh(shape) {
    const { gl } = this, { vertices, indices } = shape.vertices ? shape : roundMesh();
    const mesh = { array: gl.createVertexArray(), buffers: [0, 1, 2].map(() => gl.createBuffer()), corners: indices.length };
    gl.bindVertexArray(mesh.array);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, mesh.buffers[0]);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    gl.bindBuffer(gl.ARRAY_BUFFER, mesh.buffers[1]);
    gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
    gl.vertexAttribPointer(0, shape.vertices ? 3 : 4, gl.FLOAT, false, 0, 0);
    for (const i of [0, 1, 2, 3]) {
      gl.enableVertexAttribArray(i);
      gl.vertexAttribDivisor(i, i ? 1 : 0);
    }
    this.meshes.set(shape, mesh);
    shape.changed = true;
  }

  // fillParts lays out a shape's instances, layer after layer.
  fillParts(shape) {
    const { gl } = this, mesh = this.meshes.get(shape), words = new Uint32Array(shape.parts.size * PART_WORDS), byLayer = {};
    for (const part of shape.parts) (byLayer[layerOf(part)] ??= []).push(part);
    let at = 0;
    mesh.layers = {};
    for (const [layer, parts] of Object.entries(byLayer)) {
      mesh.layers[layer] = { offset: 4 * PART_WORDS * at, count: parts.length };
      for (const part of parts) words.set(part.words, PART_WORDS * at++);
    }
    gl.bindBuffer(gl.ARRAY_BUFFER, mesh.buffers[2]);
    gl.bufferData(gl.ARRAY_BUFFER, words, gl.STATIC_DRAW);
    shape.changed = false;
  }

  drawLayers(layers) {
    const { gl } = this, stride = 4 * PART_WORDS;
    for (const mesh of this.meshes.values()) {
      for (const { offset, count } of layers.map(layer => mesh.layers[layer]).filter(Boolean)) {
        gl.bindVertexArray(mesh.array);
        gl.bindBuffer(gl.ARRAY_BUFFER, mesh.buffers[2]);
        gl.vertexAttribIPointer(1, 4, gl.UNSIGNED_INT, stride, offset);
        gl.vertexAttribPointer(2, 4, gl.FLOAT, false, stride, offset + 16);
        gl.vertexAttribPointer(3, 4, gl.FLOAT, false, stride, offset + 32);
        gl.drawElementsInstanced(gl.TRIANGLES, mesh.corners, gl.UNSIGNED_INT, 0, count);
      }
    }
  }

  // begin clears a target's depth. Backs are not drawn, so a mesh shows only from where it is solid.
  begin(target, width, height) {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, target);
    gl.viewport(0, 0, width, height);
    gl.depthMask(true);
    gl.disable(gl.BLEND);
    gl.enable(gl.CULL_FACE);
    gl.clear(gl.DEPTH_BUFFER_BIT);
  }

  draw(world, camera, switches, selected) {
    const { gl } = this, { solid, clear } = layersOf(switches), light = camera.sunMatrix(SUN);
    const values = {
      poses: POSES_UNIT, shadows: SHADOWS_UNIT, matrix: camera.matrix(), eye: camera.eye, range: Math.max(camera.distance, 15), opacity: 1,
      sun: SUN, sunMatrix: light.matrix, shadowTexel: switches.shadows ? 2 * light.reach / SHADOW_SIZE : 0,
      selected: (selected ?? -1) + 1, markSleep: switches.sleep,
    };
    this.upload(world);
    if (switches.shadows) {
      this.begin(this.shadows, SHADOW_SIZE, SHADOW_SIZE);
      this.depthOnly({ ...values, matrix: light.matrix });
      this.drawLayers(solid);
    }
    this.begin(null, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT);
    this.shade(values);
    this.drawLayers(solid);

    gl.enable(gl.BLEND);
    gl.depthMask(false);
    this.drawLayers(clear);
    if (switches.xray) {
      this.shade({ ...values, opacity: 0.25 });
      this.drawLayers(['scenery']);
    }
    if (switches.bounds) this.drawLines(boundsLines(world), values, false);
    if (world.shown) this.drawLines(world.shown.lines, values, true);
  }

  drawLines(vertices, values, throughSolids) {
    const { gl } = this;
    gl.bindVertexArray(this.lines);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.lineBuffer);
    gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STREAM_DRAW);
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 4, gl.FLOAT, false, 0, 0);
    for (const [test, opacity] of throughSolids ? [[gl.GEQUAL, 0.6], [gl.LESS, 1]] : [[gl.LESS, 1]]) {
      gl.depthFunc(test);
      this.shadeLines({ ...values, opacity });
      gl.drawArrays(gl.LINES, 0, vertices.length / 4);
    }
  }

  // pick returns the solid object and the point that are at a place on the screen, or null.
  pick(world, camera, switches, x, y) {
    const { gl } = this, found = new Uint32Array(4);
    this.upload(world);
    this.begin(this.pixel, 1, 1);
    gl.clearBufferuiv(gl.COLOR, 0, found);
    this.identify({ poses: POSES_UNIT, eye: camera.eye, matrix: camera.matrix([gl.drawingBufferWidth, gl.drawingBufferHeight], x, y) });
    this.drawLayers(layersOf(switches).solid.filter(layer => layer !== 'bones' && layer !== 'wheels'));
    gl.readPixels(0, 0, 1, 1, gl.RGBA_INTEGER, gl.UNSIGNED_INT, found);
    return found[3] ? { object: found[3] - 1, point: add(camera.eye, new Float32Array(found.buffer)) } : null;
  }
}

function boundsLines(world) {
  const edges = [0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3, 4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7], lines = [];
  for (const part of world.presentParts()) {
    if (lines.length >= MAX_BOXES * edges.length * 4) break;
    if (part.flags & BONE) continue;
    const box = corners(world.boxOf(part));
    for (const corner of edges) lines.push(...box[corner], BOUNDS_LINE);
  }
  return new Float32Array(lines);
}
