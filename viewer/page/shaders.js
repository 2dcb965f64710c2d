import { CHARACTER, DYNAMIC, ROW } from './world.js';

const version = '#version 300 es\nprecision highp float;\nprecision highp int;\n';

// Places one vertex of one part. Positions are relative to the eye, so that they stay fine far from the origin.
export const place = version + `
layout(location = 0) in vec4 vertex; // of a sphere or capsule: a direction, and the end that it belongs to
layout(location = 1) in uvec4 part;  // object, shape, colour, flags
layout(location = 2) in vec4 first;  // position; or an end and its radius
layout(location = 3) in vec4 second; // rotation; or the other end
uniform highp sampler2D poses;
uniform mat4 matrix;
uniform vec3 eye;
out vec3 position, smoothNormal, local;
flat out uvec4 identity; // as part, but with the object's state for the shape

vec3 rotate(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

void main() {
  ivec2 texel = ivec2(part.x % ${ROW}u * 2u, part.x / ${ROW}u);
  vec4 at = texelFetch(poses, texel, 0), turn = texelFetch(poses, texel + ivec2(1, 0), 0);
  vec3 p;
  smoothNormal = local = vec3(0);
  if (part.y == 0u) {
    vec3 axis = second.xyz - first.xyz;
    vec3 y = dot(axis, axis) > 0.0 ? normalize(axis) : vec3(0, 1, 0);
    vec3 x = normalize(cross(y, abs(y.z) < 0.9 ? vec3(0, 0, 1) : vec3(1, 0, 0)));
    vec3 direction = mat3(x, y, cross(x, y)) * vertex.xyz;
    vec4 end = vertex.w > 0.5 ? second : first;
    p = end.xyz + direction * end.w;
    smoothNormal = rotate(turn, direction);
    if (dot(axis, axis) == 0.0) local = vertex.xyz;
  } else {
    p = first.xyz + rotate(second, vertex.xyz);
  }
  position = at.xyz - eye + rotate(turn, p);
  identity = uvec4(part.x, uint(at.w), part.zw);
  gl_Position = at.w == 0.0 ? vec4(2, 2, 2, 1) : matrix * vec4(position, 1);
}`;

export const depthOnly = version + 'void main() {}';

export const pick = version + `
in vec3 position;
flat in uvec4 identity;
out uvec4 found;
void main() { found = uvec4(floatBitsToUint(position), identity.x + 1u); }`;

export const shade = version + `
in vec3 position, smoothNormal, local;
flat in uvec4 identity;
uniform highp sampler2DShadow shadows;
uniform mat4 sunMatrix;
uniform vec3 eye, sun;
uniform float shadowTexel, range, opacity; // shadowTexel is in metres, and zero without shadows
uniform uint selected;
uniform bool markSleep;
out vec4 color;

float sunlight(vec3 normal) {
  vec3 p = (sunMatrix * vec4(position + normal * 2.0 * shadowTexel, 1)).xyz;
  float outside = smoothstep(0.9, 1.0, max(max(abs(p.x), abs(p.y)), abs(p.z))), sum = 0.0;
  if (shadowTexel == 0.0 || outside == 1.0) return 1.0;
  for (int i = 0; i < 4; i++) {
    vec2 offset = (vec2(i & 1, i >> 1) - 0.5) / vec2(textureSize(shadows, 0));
    sum += textureLod(shadows, p * 0.5 + 0.5 + vec3(offset, 0), 0.0);
  }
  return mix(sum / 4.0, 1.0, outside);
}

// grid returns how much of a pixel lies on lines so far apart. They fade as they crowd.
float grid(vec2 p, float spacing) {
  vec2 cell = p / spacing, pixel = max(fwidth(cell), 1e-6);
  vec2 line = (1.0 - min(abs(fract(cell - 0.5) - 0.5) / pixel, 1.0)) * (1.0 - smoothstep(0.03, 0.2, pixel));
  return max(line.x, line.y);
}

void main() {
  vec3 facet = normalize(cross(dFdx(position), dFdy(position)));
  vec3 normal = smoothNormal == vec3(0) ? facet : normalize(smoothNormal);
  vec4 own = vec4(identity.zzzz >> uvec4(16, 8, 0, 24) & 255u) / 255.0;
  vec3 base = pow(own.rgb, vec3(2.2));
  vec2 ground = position.xz + eye.xz;
  float lines = max(0.5 * grid(ground, 1.0), grid(ground, 10.0));
  bool dynamic = (identity.w & ${DYNAMIC | CHARACTER}u) != 0u;
  if (identity.w == 0u) base *= 1.0 - 0.2 * lines * smoothstep(0.5, 0.9, normal.y);
  if (dynamic && local.x * local.y * local.z > 0.0) base *= 0.75; // so that a ball's rolling shows
  if (dynamic && markSleep && identity.y == 2u) base = mix(base, vec3(0.1, 0.12, 0.17), 0.92);
  if (identity.x + 1u == selected) base = mix(base, vec3(1.0, 0.75, 0.0), dynamic ? 0.95 : 0.15);

  float lit = max(dot(normal, sun), 0.0) * sunlight(normal);
  float gloss = dynamic ? 0.12 * pow(max(dot(normal, normalize(sun - normalize(position))), 0.0), 40.0) : 0.0;
  vec3 sky = mix(vec3(0.2, 0.19, 0.19), vec3(0.38, 0.43, 0.52), normal.y * 0.5 + 0.5) * (1.0 - 0.15 * normal.x);
  vec3 light = pow(base * (sky + lit * vec3(0.85, 0.78, 0.66)) + gloss * lit, vec3(1.0 / 2.2));
  float haze = 0.85 * smoothstep(1.2, 9.0, length(position) / range);
  color = vec4(mix(light, vec3(0.83, 0.88, 0.93), haze), 1) * opacity * (1.0 - own.a);
}`;

export const placeLine = version + `
layout(location = 0) in vec4 vertex; // a position and a kind: contact, joint, limit or bounds
uniform mat4 matrix;
uniform vec3 eye;
flat out vec3 tint;
void main() {
  tint = vec3[](vec3(0.95, 0.1, 0.15), vec3(0.05, 0.3, 1), vec3(0.8, 0.15, 0.9), vec3(0.05, 0.5, 0.3))[int(vertex.w)];
  gl_Position = matrix * vec4(vertex.xyz - eye, 1);
}`;

export const shadeLine = version + `
flat in vec3 tint;
uniform float opacity;
out vec4 color;
void main() { color = vec4(tint, 1) * opacity; }`;
