import { deletions, fleets, migrations, runs } from './activity.js';
import { clusterAddress, setFilter, toggleFilter, view } from './address.js';
import { bar, byId, count, el, fill, section } from './dom.js';
import { Grid } from './grid.js';
import { badge, mark, phases } from './phases.js';
import { rollouts } from './rollout.js';

const noVersion = 'none yet';
const noClusters = 'No cluster yet: they appear once Argo CD has synced the rendered branch. If none does, run slipway doctor.';
const controls = ['text', 'labels', 'kind', 'version', 'ring'];
const mostTroubled = 10;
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
function matching(tiles, { text = '', kind, version, phase, ring }) {
  const words = text.toLowerCase().split(/\s+/);
  return tiles.filter((tile) => (!kind || tile.kinds.includes(kind)) && (!version || versionOf(tile) === version)
    && (!phase || tile.phase === phase) && (!ring || tile.ring === ring) && words.every((word) => tile.text.includes(word)));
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

// troubled lists only the worst of a whole fleet, to leave the grid in sight, and all that match a filter.
function troubled(tiles, filters) {
  const all = tiles.filter((tile) => tile.troubled), listed = Object.values(filters).some(Boolean) ? all : all.slice(0, mostTroubled);
  const row = ({ name, phase, why }) => el('tr', { 'data-key': name },
    el('th', {}, el('a', { href: clusterAddress(name, filters), 'data-name': name }, name)),
    el('td', {}, badge(phase)), el('td', { class: 'wide' }, why));
  return all.length > 0 && el('section', {},
    el('h2', {}, `Needs a look: ${count(all.length, 'cluster')}`),
    el('table', {}, listed.map(row)),
    (listed.length < all.length || filters.list) && toggle('list', 'all', filters.list, `Show all ${all.length.toLocaleString('en')}`));
}

function offer(select, all, values, chosen = '') {
  const options = [...new Set([...values, chosen])].filter(Boolean);
  fill(select, el('option', { value: '' }, all), options.map((value) => el('option', { value, 'data-key': value }, value)));
}

// Fleet is the page with all clusters.
export class Fleet {
  #grid = new Grid(byId('grid'));
  #overview = {};
  #tiles;
  // clicked is the last link that was followed. returning is the cluster whose link is to get the focus back.
  #clicked;
  #returning;

  handlers = {
    overview: (overview) => {
      this.#overview = overview;
      this.show();
    },
    tiles: (change) => this.#apply(change),
    refused: (why) => this.#apply({ first: true }, why),
  };

  constructor() {
    for (const name of controls) byId(name).addEventListener('input', (e) => setFilter(name, e.target.value));
    byId('skip').addEventListener('click', () => byId('fleet').querySelector('[data-name]:not([hidden])')?.focus());
    byId('fleet').addEventListener('click', (e) => {
      this.#clicked = e.target.closest('a');
    });
  }

  #apply(change, refusal) {
    byId('refused').hidden = !refusal;
    fill(byId('refused'), refusal);
    this.#tiles = this.#grid.apply(change, view());
    this.show();
  }

  // show draws what the address asks for. from is the cluster that the user has just left, if any.
  show(from) {
    const { cluster, ...filters } = view();
    if (cluster) return;
    this.#returning ??= from;
    this.#showControls(filters);
    for (const [id, draw] of Object.entries({ deletions, fleets, runs, migrations })) fill(byId(id), draw(this.#overview[id]));
    fill(byId('rollouts'), rollouts(this.#overview.rollouts, filters.ring));
    if (!this.#tiles) return;
    this.#showClusters(filters);
    if (this.#returning) this.#linkTo(this.#returning)?.focus();
    this.#returning = undefined;
  }

  #linkTo(name) {
    const links = [...byId('fleet').querySelectorAll('a:not([hidden])')].filter((a) => a.hash === clusterAddress(name));
    return links.includes(this.#clicked) ? this.#clicked : links[0];
  }

  #showControls(filters) {
    const tiles = this.#tiles ?? [];
    offer(byId('kind'), 'All kinds', [...new Set(tiles.flatMap((tile) => tile.kinds))].sort(), filters.kind);
    offer(byId('version'), 'All versions', [...new Set(tiles.map(versionOf))].sort(newestFirst), filters.version);
    const inOrder = (this.#overview.rollouts ?? []).flatMap((r) => r.rings.map((ring) => ring.name));
    offer(byId('ring'), 'All rings', [...inOrder, ...tiles.map((tile) => tile.ring)], filters.ring);
    byId('ring').hidden = byId('ring').length === 1;
    const labels = [...tally(tiles.flatMap((tile) => tile.pairs))].filter(([pair]) => !pair.startsWith('slipway.dev/'));
    const commonest = labels.sort((a, b) => b[1] - a[1]).slice(0, mostLabels).map(([pair]) => pair);
    fill(byId('known-labels'), commonest.sort().map((value) => el('option', { value })));
    for (const name of controls) {
      if (byId(name).value !== (filters[name] ?? '')) byId(name).value = filters[name] ?? '';
    }
    byId('clear').hidden = !Object.values(filters).some(Boolean);
  }

  #showClusters(filters) {
    const total = this.#overview.clusters, shown = matching(this.#tiles, filters);
    this.#grid.showOnly(shown, filters);
    byId('grid').parentNode.hidden = shown.length === 0;
    const some = shown.length < total ? `${shown.length.toLocaleString('en')} of ` : '';
    fill(byId('count'), total ? some + count(total, 'cluster') : noClusters);
    // Each counts past its own filter, so that the other choices stay in sight.
    fill(byId('phases'), phaseButtons(matching(this.#tiles, { ...filters, phase: '' }), filters.phase));
    fill(byId('versions'), spread(matching(this.#tiles, { ...filters, version: '' }), filters.version));
    fill(byId('troubled'), troubled(shown, filters));
  }
}
