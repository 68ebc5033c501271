import { clusterAddress } from './address.js';
import { arrange, el, update } from './dom.js';
import { mark, phases } from './phases.js';

// Past this many, tiles drop their names, so that thousands fit on a screen.
const mostNamed = 150;

const order = (a, b) => a.rank - b.rank || (a.name < b.name ? -1 : 1);

function draw(tile, filters) {
  const label = [tile.name, tile.phase, tile.kinds.join(', '), tile.version, tile.ring, tile.source, tile.why].filter(Boolean).join(' · ');
  const classes = ['tile', tile.phase, tile.troubled && 'troubled', tile.stale && 'stale'].filter(Boolean).join(' ');
  const href = clusterAddress(tile.name, filters);
  return el('a', { class: classes, href, title: label, 'aria-label': label, 'data-name': tile.name },
    mark(tile.phase), el('span', { class: 'name' }, tile.name), el('small', {}, tile.version || tile.phase),
    tile.source && el('small', { class: 'source' }, tile.source));
}

// Grid keeps an element for each cluster, and touches only those that change.
export class Grid {
  #tiles = new Map();

  constructor(parent) {
    this.parent = parent;
  }

  // apply takes a change from the server, and gives all tiles with the troubled first.
  apply({ first, changed = [], removed = [] }, filters) {
    const before = this.#tiles;
    if (first) this.#tiles = new Map();
    for (const name of removed) this.#tiles.delete(name);
    for (const tile of changed) {
      tile.pairs = Object.entries(tile.labels ?? {}).map((pair) => pair.join('='));
      tile.text = [tile.name, tile.phase, tile.version, tile.source, tile.why, ...tile.kinds, ...tile.pairs].join(' ').toLowerCase();
      tile.rank = phases.indexOf(tile.phase) + (tile.troubled ? 0 : phases.length);
      const kept = before.get(tile.name)?.element, drawn = draw(tile, filters);
      tile.element = kept ? update(kept, drawn) : drawn;
      this.#tiles.set(tile.name, tile);
    }
    const all = [...this.#tiles.values()].sort(order);
    arrange(this.parent, all.map((tile) => tile.element));
    return all;
  }

  showOnly(tiles, filters) {
    const shown = new Set(tiles);
    for (const tile of this.#tiles.values()) {
      if (tile.element.hidden === shown.has(tile)) tile.element.hidden = !shown.has(tile);
    }
    for (const { element, name } of tiles) {
      const href = clusterAddress(name, filters);
      if (element.getAttribute('href') !== href) element.href = href;
    }
    this.parent.className = shown.size > mostNamed ? 'dense' : 'named';
  }
}
