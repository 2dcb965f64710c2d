// Turns the pointer, the keys and the buttons into moves of the camera and requests to the program.
import { sub, unrotate } from './math.js';
import { $ } from './panels.js';
import { DYNAMIC } from './world.js';

const CLICK_PIXELS = 4; // a press that moves less is a click
const STEERING = { KeyW: [0, 1], KeyS: [0, -1], KeyA: [-1, 0], KeyD: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };
const SHORTCUTS = { p: 'pause', n: 'step', r: 'reset', f: 'frame', l: 'live' };

export function bindPointer(app) {
  const canvas = $('view'), { camera } = app;
  const screen = e => [2 * e.clientX / canvas.clientWidth - 1, 1 - 2 * e.clientY / canvas.clientHeight];
  const pick = e => app.renderer.pick(app.world, camera, app.switches, ...screen(e));
  let press = null;

  canvas.oncontextmenu = e => e.preventDefault();
  canvas.onpointerdown = e => {
    if (!e.isPrimary) return;
    canvas.setPointerCapture(e.pointerId);
    const pans = e.button !== 0 || e.shiftKey, hit = pans ? null : pick(e);
    press = { start: e, last: screen(e), pans, hit, moved: false };
    if (hit && app.control && app.world.live && app.world.parts[hit.object][0].flags & DYNAMIC) {
      press.local = unrotate(app.world.rotation(hit.object), sub(hit.point, app.world.position(hit.object)));
      press.depth = camera.depthOf(hit.point);
      app.select(hit.object);
    }
  };
  canvas.onpointermove = e => {
    if (!press || !e.isPrimary) return;
    press.moved ||= Math.hypot(e.clientX - press.start.clientX, e.clientY - press.start.clientY) > CLICK_PIXELS;
    if (!press.moved) return;
    const [x, y] = screen(e), dx = x - press.last[0], dy = y - press.last[1];
    if (press.local) app.grab = { local: press.local, target: camera.pointAt(x, y, press.depth) };
    else if (press.pans) camera.pan(dx, dy);
    else camera.orbit(dx, dy);
    document.body.classList.toggle('grabbing', !!app.grab);
    press.last = [x, y];
    app.touched(press.pans || !!press.local);
  };
  canvas.onpointerup = canvas.onpointercancel = () => {
    if (press && !press.moved && !press.pans) app.select(press.hit?.object ?? null);
    press = app.grab = null;
    document.body.classList.remove('grabbing');
  };
  canvas.ondblclick = e => {
    const hit = pick(e);
    if (!hit) return;
    camera.distance = camera.depthOf(hit.point) / 2;
    camera.target = hit.point;
    app.touched(true);
  };
  canvas.addEventListener('wheel', e => {
    e.preventDefault();
    camera.zoom(Math.exp(e.deltaY * (e.deltaMode ? 0.04 : 0.0015)));
    app.touched(false);
  }, { passive: false });
}

// bindKeys returns a function that gives the keys that steer, as a request has them.
export function bindKeys(app) {
  const down = new Set(), tapped = new Set(); // a tap counts even if it falls between two requests
  onkeydown = e => {
    if (e.ctrlKey || e.metaKey || e.altKey || e.target !== document.body && (e.code === 'Space' || e.code.startsWith('Arrow') || e.target === $('scenes'))) return;
    const button = $(SHORTCUTS[e.key.toLowerCase()]);
    if (STEERING[e.code] || e.code === 'Space') {
      down.add(e.code);
      tapped.add(e.code);
    } else if (e.key === 'Escape') {
      app.select(null);
    } else if (button?.offsetParent) {
      button.click();
    }
  };
  onkeyup = e => down.delete(e.code);
  onblur = () => down.clear();
  return () => {
    const keys = new Set([...down, ...tapped]), sum = axis => [...keys].reduce((total, key) => total + (STEERING[key]?.[axis] ?? 0), 0);
    const [x, , z] = app.camera.along(sum(0), sum(1));
    tapped.clear();
    app.following ||= x !== 0 || z !== 0;
    return { move: [x, z], keys: [sum(0), sum(1)], jump: keys.has('Space') };
  };
}

export function bindPanels(app) {
  const toPresent = () => app.seek(app.world.history.length - 1);
  const command = action => {
    toPresent();
    app.commands.push({ action });
  };
  $('pause').onclick = () => command(app.paused ? 'play' : 'pause');
  $('step').onclick = () => app.world.live ? command('step') : app.seek(app.world.cursor + 1);
  $('reset').onclick = () => command('reset');
  $('frame').onclick = () => app.frameAll();
  $('live').onclick = () => app.control ? command('play') : toPresent();
  $('scenes').onchange = e => {
    app.commands.push({ scene: e.target.value });
    e.target.blur();
  };
  $('timeline').oninput = e => {
    if (app.control && app.world.live) app.commands.push({ action: 'pause' });
    app.seek(+e.target.value);
  };
  const readSwitches = () => {
    for (const box of $('switches').querySelectorAll('input')) app.switches[box.name] = box.checked;
    app.stale = true;
  };
  readSwitches();
  $('switches').onchange = readSwitches;
  // What the pointer has clicked gives the keys back to the world.
  onclick = e => e.detail > 0 && e.target.closest('button, label, summary') && setTimeout(() => document.activeElement.blur());
}
