// What the renderer needs of WebGL 2, and the mesh of spheres and capsules.

// link returns a function that takes up the program with the given uniforms.
export function link(gl, vertexSource, fragmentSource) {
  const program = gl.createProgram();
  for (const [type, source] of [[gl.VERTEX_SHADER, vertexSource], [gl.FRAGMENT_SHADER, fragmentSource]]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
  const uniforms = Array.from({ length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) }, (_, i) => {
    const { name, type } = gl.getActiveUniform(program, i);
    return { name, type, at: gl.getUniformLocation(program, name) };
  });
  return values => {
    gl.useProgram(program);
    for (const { name, type, at } of uniforms) {
      if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(at, false, values[name]);
      else if (type === gl.FLOAT_VEC3) gl.uniform3fv(at, values[name]);
      else if (type === gl.FLOAT) gl.uniform1f(at, values[name]);
      else if (type === gl.UNSIGNED_INT) gl.uniform1ui(at, values[name]);
      else gl.uniform1i(at, values[name]);
    }
  };
}

export function texture(gl, unit, filter) {
  const made = gl.createTexture();
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.bindTexture(gl.TEXTURE_2D, made);
  for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, name, filter);
  for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, name, gl.CLAMP_TO_EDGE);
  return made;
}

export function shadowTarget(gl, unit, size) {
  const depth = texture(gl, unit, gl.LINEAR), target = gl.createFramebuffer();
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, size, size);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  gl.bindFramebuffer(gl.FRAMEBUFFER, target);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, depth, 0);
  return target;
}

// pixelTarget returns a target of one pixel, which holds four whole numbers.
export function pixelTarget(gl) {
  const target = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, target);
  for (const [attachment, format] of [[gl.COLOR_ATTACHMENT0, gl.RGBA32UI], [gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24]]) {
    const buffer = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
    gl.renderbufferStorage(gl.RENDERBUFFER, format, 1, 1);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer);
  }
  return target;
}

// roundMesh returns two half spheres about y, joined at their equators. A vertex is a direction and its half.
export function roundMesh() {
  const meridians = 20, rings = 5, vertices = [], indices = [];
  for (let ring = 0; ring <= 2 * rings + 1; ring++) {
    const half = ring > rings ? 1 : 0, latitude = (ring - half - rings) / rings * Math.PI / 2;
    for (let i = 0; i < meridians; i++) {
      const angle = i / meridians * 2 * Math.PI, here = ring * meridians + i, next = ring * meridians + (i + 1) % meridians;
      vertices.push(Math.sin(angle) * Math.cos(latitude), Math.sin(latitude), Math.cos(angle) * Math.cos(latitude), half);
      if (ring > 0) indices.push(here - meridians, next - meridians, next, here - meridians, next, here);
    }
  }
  return { vertices: new Float32Array(vertices), indices: new Uint32Array(indices) };
}
