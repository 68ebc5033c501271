import { deletions, fleets, migrations, runs } from './activity.js';
import { addressOf, setFilter, toggleFilter } from './address.js';
import { bar, byId, count, el, fill, section } from './dom.js';
import { Grid } from './grid.js';
import { badge, mark, phases } from './phases.js';

const noVersion = 'none yet';
const mostTroubled = 12;
const mostVersions = 10;
const mostLabels = 200;

const versionOf = (tile) => tile.version || noVersion;
const byNumber = new Intl.Collator('en', { numeric: true }).compare;
const newestFirst = (a, b) => (a === noVersion) - (b === noVersion) || byNumber(b, a);

function tally(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

// The labels are the server's to match, with Kubernetes' own selectors.
function matching(tiles, { text = '', kind, version, phase }) {
  const words = text.toLowerCase().split(/\s+/);
  return tiles.filter((tile) => (!kind || tile.kinds.includes(kind)) && (!version || versionOf(tile) === version)
    && (!phase || tile.phase === phase) && words.every((word) => tile.text.includes(word)));
}

const toggle = (name, value, chosen, ...children) =>
  el('button', { 'data-key': `${name} ${value}`, 'aria-pressed': value === chosen, onclick: () => toggleFilter(name, value) }, children);

function phaseButtons(tiles, chosen) {
  const counts = tally(tiles.map((tile) => tile.phase));
  return phases.filter((phase) => counts.has(phase) || phase === chosen)
    .map((phase) => toggle('phase', phase, chosen, mark(phase), el('b', {}, (counts.get(phase) ?? 0).toLocaleString('en')), ` ${phase}`));
}

function spread(tiles, chosen) {
  const counts = tally(tiles.map(versionOf));
  const byUse = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
  const rest = byUse.slice(mostVersions);
  return counts.size > 0 && section('Versions',
    byUse.slice(0, mostVersions).sort(newestFirst).map((version) => toggle('version', version, chosen,
      el('span', {}, version), bar({}, counts.get(byUse[0]), [counts.get(version), 'Updating']), el('b', {}, counts.get(version).toLocaleString('en')))),
    rest.length > 0 && el('p', { class: 'faint' }, `and ${count(rest.reduce((sum, v) => sum + counts.get(v), 0), 'cluster')} on ${count(rest.length, 'rarer version')}`));
}

function troubled(tiles) {
  const all = tiles.filter((tile) => tile.troubled);
  return all.length > 0 && section(`Needs a look: ${count(all.length, 'cluster')}`,
    el('table', {}, all.slice(0, mostTroubled).map((tile) => el('tr', {},
      el('th', {}, el('a', { href: addressOf({ cluster: tile.name }) }, tile.name)), el('td', {}, badge(tile.phase)), el('td', { class: 'wide' }, tile.why)))),
    all.length > mostTroubled && el('p', { class: 'faint' }, `and ${all.length - mostTroubled} more: filter to see them`));
}

function offer(select, all, values, chosen = '') {
  const options = [...new Set([...values, chosen])].filter(Boolean);
  fill(select, el('option', { value: '' }, all), options.map((value) => el('option', { value }, value)));
  select.value = chosen;
}

// Fleet is the page with all clusters.
export class Fleet {
  #grid = new Grid(byId('grid'));
  #filters = {};
  #overview = {};
  #tiles;

  handlers = {
    overview: (overview) => {
      this.#overview = overview;
      this.#showActivity();
      this.#show();
    },
    tiles: (change) => {
      byId('refused').hidden = true;
      this.#tiles = this.#grid.apply(change);
      this.#offerChoices();
      this.#show();
    },
    refused: (why) => {
      byId('refused').hidden = false;
      fill(byId('refused'), `That is no label selector: ${why}`);
      this.#tiles = this.#grid.apply({ first: true });
      this.#show();
    },
  };

  constructor() {
    for (const name of ['text', 'kind', 'version']) byId(name).addEventListener('input', (e) => setFilter(name, e.target.value));
    // Half a selector is none, so it waits for a pause.
    let timer;
    byId('labels').addEventListener('input', (e) => {
      clearTimeout(timer);
      timer = setTimeout(() => setFilter('labels', e.target.value), 400);
    });
    setInterval(() => this.#showActivity(), 10_000); // it says how long ago
  }

  filter(filters) {
    for (const name of ['text', 'labels']) {
      // The address lags behind fast typing, and must not undo it.
      if (document.activeElement !== byId(name)) byId(name).value = filters[name] ?? '';
    }
    this.#filters = filters;
    byId('clear').hidden = !Object.values(filters).some(Boolean);
    this.#offerChoices();
    this.#show();
  }

  #offerChoices() {
    const tiles = this.#tiles ?? [];
    offer(byId('kind'), 'All kinds', [...new Set(tiles.flatMap((tile) => tile.kinds))].sort(), this.#filters.kind);
    offer(byId('version'), 'All versions', [...new Set(tiles.map(versionOf))].sort(newestFirst), this.#filters.version);
    const labels = [...tally(tiles.flatMap((tile) => tile.pairs))].filter(([pair]) => !pair.startsWith('slipway.dev/'));
    const commonest = labels.sort((a, b) => b[1] - a[1]).slice(0, mostLabels).map(([pair]) => pair);
    fill(byId('known-labels'), commonest.sort().map((value) => el('option', { value })));
  }

  #showActivity() {
    fill(byId('deletions'), deletions(this.#overview.deletions));
    fill(byId('fleets'), fleets(this.#overview.fleets));
    fill(byId('runs'), runs(this.#overview.runs));
    fill(byId('migrations'), migrations(this.#overview.migrations));
  }

  #show() {
    if (!this.#tiles) return;
    const filters = this.#filters, total = this.#overview.clusters, shown = matching(this.#tiles, filters);
    this.#grid.showOnly(shown);
    const some = shown.length < total ? `${shown.length.toLocaleString('en')} of ` : '';
    fill(byId('count'), total ? some + count(total, 'cluster') : 'No cluster yet: they appear once Argo CD has synced the rendered branch');
    // Each counts past its own filter, so that the other choices stay in sight.
    fill(byId('phases'), phaseButtons(matching(this.#tiles, { ...filters, phase: '' }), filters.phase));
    fill(byId('versions'), spread(matching(this.#tiles, { ...filters, version: '' }), filters.version));
    fill(byId('troubled'), troubled(shown));
  }
}
