// Fills the page's panels. Whatever comes from the program is set as text.

export const $ = id => document.getElementById(id);

const STAGE_COLORS = ['#6fb7e8', '#f2b45c', '#c39be0', '#ef7f6b', '#81d2a4', '#d9dee5'];
const GRAPH_STEPS = 160;

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// fillList sets a <dl> to rows of a term, a value and maybe the term's colour.
function fillList(list, rows) {
  while (list.children.length < 2 * rows.length) list.append(document.createElement('dt'), document.createElement('dd'));
  while (list.children.length > 2 * rows.length) list.lastChild.remove();
  rows.forEach(([term, value, color = ''], i) => {
    setText(list.children[2 * i], term);
    setText(list.children[2 * i + 1], value);
    list.children[2 * i].style.color = color;
  });
}

export function showStatus(text, offline = false) {
  setText($('status'), text);
  document.body.classList.toggle('offline', offline);
}

export function showProgram({ title, scenes, control, paused, fresh }) {
  setText($('pause').firstChild, paused ? 'Play' : 'Pause');
  if (!fresh) return;
  setText($('title'), control ? title : `${title} (read-only)`);
  document.title = title ? `${title} · Slate` : 'Slate';
  document.body.classList.toggle('controlled', control);
  $('scenes').hidden = !control || !scenes?.length;
  $('scenes').replaceChildren(...(scenes ?? []).map(name => new Option(name, name)));
  $('scenes').value = title;
}

export function showFrame(world, selected) {
  const { header, time } = world.shown, count = (n, one, many) => n ? `${n.toLocaleString('en')} ${n === 1 ? one : many}` : '';
  const line = (...parts) => parts.filter(Boolean).join(' · ');
  setText($('counts'), [
    line(count(header.bodies, 'body', 'bodies'), count(header.awake, 'awake', 'awake')),
    line(count(header.touching, 'contact', 'contacts'), count(header.joints, 'joint', 'joints'), count(header.characters, 'rig', 'rigs')),
  ].filter(Boolean).join('\n'));
  $('timeline').max = world.history.length - 1;
  $('timeline').value = world.cursor;
  $('live').disabled = world.live;
  setText($('clock'), line(world.live ? '' : `−${((world.elapsed - time) / 1000).toFixed(2)} s`, `step ${header.step.toLocaleString('en')}`));
  showStages(world.history.slice(Math.max(world.cursor + 1 - GRAPH_STEPS, 0), world.cursor + 1).map(entry => entry.header.stages ?? []));
  showSelection(world, selected);
}

function showStages(steps) {
  const latest = steps.at(-1), total = stages => stages.reduce((sum, { ms }) => sum + ms, 0);
  $('timing').hidden = latest.length === 0;
  const canvas = $('graph'), pen = canvas.getContext('2d'), width = canvas.width / GRAPH_STEPS;
  const top = 2 ** Math.ceil(Math.log2(Math.max(...steps.map(total), 0.06)));
  pen.clearRect(0, 0, canvas.width, canvas.height);
  steps.forEach((stages, i) => {
    let y = canvas.height;
    stages.forEach(({ ms }, k) => {
      const height = ms / top * canvas.height;
      pen.fillStyle = STAGE_COLORS[k % STAGE_COLORS.length];
      pen.fillRect(canvas.width - (steps.length - i) * width, y -= height, width, height);
    });
  });
  Object.assign(pen, { fillStyle: '#e9eef4', font: '22px system-ui, sans-serif' }).fillText(`${top} ms`, 8, 26);
  setText($('total'), `${total(latest).toFixed(2)} ms`);
  fillList($('stages'), latest.map(({ name, ms }, k) => [name, ms.toFixed(2), STAGE_COLORS[k % STAGE_COLORS.length]]));
}

// showSelection has the pose of any body in the past, but the rest only if it was selected then.
function showSelection(world, object) {
  $('selection').hidden = object === null || !world.present(object);
  if ($('selection').hidden) return;
  const { selection } = world.shown.header, known = selection?.object === object ? selection : null;
  const numbers = v => Object.values(v).map(x => x.toFixed(2).replace('-0.00', '0.00')).join(' ');
  setText($('name'), known?.name || `Body ${object}`);
  fillList($('state'), [
    known && ['Kind', known.kind + (known.asleep && known.kind === 'dynamic' ? ', asleep' : '')],
    known?.kind === 'dynamic' && ['Mass', `${+known.mass.toPrecision(4)} kg`],
    ['Position', numbers(world.position(object))],
    ['Rotation', numbers(world.rotation(object))],
    known && ['Velocity', numbers(known.vel)],
    known && ['Spin', numbers(known.angVel)],
    known && ['User data', known.userData],
  ].filter(Boolean));
}
