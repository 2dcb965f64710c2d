// Asks the program for a frame, draws it, and asks again. A hidden tab draws nothing, and so asks for nothing.
import { Camera } from './camera.js';
import { bindKeys, bindPanels, bindPointer } from './input.js';
import { add, sub } from './math.js';
import { $, showFrame, showProgram, showStatus } from './panels.js';
import { Renderer } from './renderer.js';
import { decode, World } from './world.js';

const RETRY_MS = 700, IDLE_MS = 50;
const SILENCE_MS = 10_000; // the handler answers within a second or so, even if the program does not

const sleep = ms => new Promise(resolve => setTimeout(resolve, ms));

class App {
  world = new World();
  camera = new Camera();
  renderer = new Renderer($('view'));
  switches = {};
  commands = []; // not yet sent
  session = '';
  frame = 0;
  selected = null;
  grab = null;
  stale = true; // the picture is out of date

  select(object) {
    if (object !== this.selected) this.following = false;
    Object.assign(this, { selected: object, stale: true });
  }

  seek(index) {
    this.world.seek(index);
    this.stale = true;
  }

  // touched notes that the user has moved the camera, and perhaps its target.
  touched(target) {
    Object.assign(this, { framed: null, framing: false, following: this.following && !target, stale: true });
  }

  // frameAll frames the action, and if asked again all the scenery too.
  frameAll() {
    const everything = this.framed === 'action';
    this.camera.frame(this.world.extent(everything));
    this.touched(true);
    this.framed = everything ? 'everything' : 'action';
  }

  // exchange sends one request, and returns whether the answer changed anything.
  async exchange(steering) {
    const { session, frame, selected, grab, switches: { contacts, joints, bones } } = this, command = this.commands[0];
    const request = { session, frame, selected, contacts, joints, bones, hold: !this.world.live, ...this.control && { ...command, ...steering(), grab } };
    const abort = new AbortController(), timer = setTimeout(() => abort.abort(), SILENCE_MS);
    const response = await fetch('frame', { method: 'POST', body: JSON.stringify(request), signal: abort.signal }).finally(() => clearTimeout(timer));
    if (response.status === 204) {
      showStatus('Waiting for the program to publish…');
      return false;
    }
    if (command) this.commands.shift();
    if (!response.ok) throw Object.assign(new Error(await response.text()), { refused: true });
    const received = decode(await response.arrayBuffer());
    this.accept(received);
    return received.poses.length > 0;
  }

  accept(received) {
    const { header } = received;
    if (header.fresh) {
      this.framing ||= header.title !== this.title;
      Object.assign(this, { world: new World(), title: header.title, selected: null, grab: null });
    }
    Object.assign(this, { session: header.session, frame: header.frame, control: header.control, paused: header.paused });
    showProgram(header);
    showStatus(header.loading ? 'Loading…' : '');
    if (header.held) return;
    const before = this.world.shown?.lines.length;
    this.world.accept(received);
    this.stale ||= header.fresh || received.poses.length > 0 || received.lines.length !== before;
    if (this.framing && received.parts.length > 0 && (header.fresh || !header.loading)) this.camera.frame(this.world.extent(false));
    // A scene that spawns its bodies is framed again when they come.
    this.framing &&= header.loading || !(header.awake || header.characters);
    showFrame(this.world, this.selected);
  }

  async poll() {
    for (const steering = bindKeys(this); ;) {
      const drawn = new Promise(requestAnimationFrame);
      try {
        if (!await this.exchange(steering)) await sleep(IDLE_MS);
      } catch (error) {
        showStatus(error.refused ? `${error.message.trim()}. Trying again…` : 'Connection lost. Reconnecting…', true);
        // The next program may allow less, and is not to get this one's commands.
        Object.assign(this, { control: false, commands: [] });
        await sleep(RETRY_MS);
      }
      await drawn;
    }
  }

  draw() {
    requestAnimationFrame(() => this.draw());
    const canvas = $('view'), density = Math.min(devicePixelRatio, 2), { camera, world, selected } = this;
    const width = Math.round(canvas.clientWidth * density), height = Math.round(canvas.clientHeight * density);
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
      this.stale = true;
    }
    camera.aspect = width / height || 1;
    if (!this.stale) return;
    if (this.following && selected !== null && world.present(selected)) camera.target = add(camera.target, sub(world.position(selected), camera.target), 0.15);
    this.renderer.draw(world, camera, this.switches, selected);
    if (world.shown) showFrame(world, selected);
    this.stale = false;
  }
}

try {
  const app = new App();
  $('view').addEventListener('webglcontextlost', e => e.preventDefault());
  $('view').addEventListener('webglcontextrestored', () => Object.assign(app, { renderer: new Renderer($('view')), stale: true }));
  bindPointer(app);
  bindPanels(app);
  app.draw();
  app.poll();
} catch (error) {
  showStatus(error.message, true);
}
