import { el, section, svg } from './dom.js';

const box = { width: 210, height: 46 }, gap = { x: 56, y: 14 }, margin = 4;

// shorten cuts the middle, since names often differ only at their end.
const shorten = (text, most) => (text.length > most ? `${text.slice(0, most / 2)}…${text.slice(1 - most / 2)}` : text);

// place puts each node in its column, as near as can be to the height of what it depends on.
function place(nodes) {
  const places = new Map(), free = [];
  const wish = (node) => Math.min(...(node.dependsOn ?? []).map((name) => places.get(name)?.row ?? 0), nodes.length);
  for (let column = 0; column <= nodes.at(-1).column; column++) {
    for (const node of nodes.filter((n) => n.column === column).sort((a, b) => wish(a) - wish(b))) {
      const row = Math.max(free[column] ?? 0, node.dependsOn ? wish(node) : 0);
      free[column] = row + 1;
      places.set(node.name, { row, x: margin + column * (box.width + gap.x), y: margin + row * (box.height + gap.y) });
    }
  }
  return places;
}

function edge(from, to, waits) {
  const [x1, y1, x2, y2] = [from.x + box.width, from.y + box.height / 2, to.x, to.y + box.height / 2];
  // One that skips a column runs in the gap under the boxes between, lest it seem to end at one of them.
  const lane = y1 + (box.height + gap.y) / 2, half = gap.x / 2;
  const bend = (xa, ya, xb, yb) => `C${xa + half} ${ya} ${xb - half} ${yb} ${xb} ${yb}`;
  const path = x2 - x1 > gap.x ? `${bend(x1, y1, x1 + gap.x, lane)}H${x2 - gap.x}${bend(x2 - gap.x, lane, x2, y2)}` : bend(x1, y1, x2, y2);
  return svg('path', { class: waits ? 'edge waits' : 'edge', d: `M${x1} ${y1}${path}m-6 -4l6 4l-6 4` });
}

function stateOf(node) {
  if (node.ready) return ['ready', '✓ Ready'];
  if (node.blocking) return ['blocking', `■ Blocking: ${node.reason ?? 'not ready'}`];
  return node.stuck ? ['stuck', `✕ ${node.reason}`] : ['waiting', `… ${node.reason ?? 'Not ready'}`];
}

function draw(node, at) {
  const [kind, state] = stateOf(node);
  return svg('g', { class: `node ${kind}`, transform: `translate(${at.x} ${at.y})`, 'data-name': node.name },
    svg('title', {}, [node.name, state, node.dependsOn && `after ${node.dependsOn.join(', ')}`, !node.ready && node.message].filter(Boolean).join('\n')),
    svg('rect', { ...box, rx: 6 }),
    svg('text', { x: 10, y: 19, class: 'name' }, shorten(node.name, 24)),
    svg('text', { x: 10, y: 36 }, shorten(state, 32)));
}

export function graph({ title, nodes }) {
  const places = place(nodes), all = [...places.values()];
  const notReady = new Set(nodes.filter((node) => !node.ready).map((node) => node.name));
  const size = { width: Math.max(...all.map((p) => p.x)) + box.width + margin, height: Math.max(...all.map((p) => p.y)) + box.height + gap.y };
  const picture = svg('svg', { viewBox: `0 0 ${size.width} ${size.height}`, role: 'group', 'aria-label': title },
    nodes.map((node) => node.dependsOn?.map((name) => edge(places.get(name), places.get(node.name), notReady.has(name) && !node.ready))),
    nodes.map((node) => draw(node, places.get(node.name))));
  // It shrinks to fit while it can be read, and scrolls past that.
  picture.style.width = `clamp(${0.8 * size.width}px, 100%, ${size.width}px)`;
  return section(title, el('div', { class: 'graph' }, picture),
    nodes.filter((node) => node.message && (node.blocking || node.stuck)).map((node) => el('p', {}, el('b', {}, node.name), `: ${node.message}`)));
}
