import { addressOf } from './address.js';
import { el } from './dom.js';
import { mark, phases } from './phases.js';

// Past this many, tiles drop their names, so that thousands fit on a screen.
const mostNamed = 150;

const order = (a, b) => a.rank - b.rank || (a.name < b.name ? -1 : 1);

function draw(tile) {
  const label = [tile.name, tile.phase, tile.kinds.join(', '), tile.version, tile.why].filter(Boolean).join(' · ');
  const classes = ['tile', tile.phase, tile.troubled && 'troubled', tile.stale && 'stale'].filter(Boolean).join(' ');
  return el('a', { class: classes, href: addressOf({ cluster: tile.name }), title: label, 'aria-label': label, 'data-name': tile.name },
    mark(tile.phase), el('span', { class: 'name' }, tile.name), el('small', {}, tile.version || tile.phase));
}

// Grid keeps an element for each cluster, and touches only those that change.
export class Grid {
  #tiles = new Map();

  constructor(parent) {
    this.parent = parent;
  }

  // apply takes a change from the server, and gives all tiles with the troubled first.
  apply({ first, changed = [], removed = [] }) {
    const focused = document.activeElement?.dataset.name;
    if (first) {
      this.#tiles.clear();
      this.parent.replaceChildren();
    }
    for (const name of [...removed, ...changed.map((tile) => tile.name)]) {
      this.#tiles.get(name)?.element.remove();
      this.#tiles.delete(name);
    }
    for (const tile of changed) {
      tile.pairs = Object.entries(tile.labels ?? {}).map((pair) => pair.join('='));
      tile.text = [tile.name, tile.phase, tile.version, tile.why, ...tile.kinds, ...tile.pairs].join(' ').toLowerCase();
      tile.rank = phases.indexOf(tile.phase) + (tile.troubled ? 0 : phases.length);
      tile.element = draw(tile);
      this.#tiles.set(tile.name, tile);
    }
    const all = [...this.#tiles.values()].sort(order);
    let next = this.parent.firstChild;
    for (const { element } of all) {
      if (element === next) next = next.nextSibling;
      else this.parent.insertBefore(element, next);
    }
    this.#tiles.get(focused)?.element.focus({ preventScroll: true });
    return all;
  }

  showOnly(tiles) {
    const shown = new Set(tiles);
    for (const tile of this.#tiles.values()) {
      if (tile.element.hidden === shown.has(tile)) tile.element.hidden = !shown.has(tile);
    }
    this.parent.className = shown.size > mostNamed ? 'dense' : 'named';
  }
}
