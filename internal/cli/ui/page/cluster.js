import { ago, deletions, migration } from './activity.js';
import { addressOf } from './address.js';
import { bar, byId, el, fill, section } from './dom.js';
import { graph } from './graph.js';
import { badge } from './phases.js';

function heading({ tile }) {
  const labels = Object.entries(tile.labels ?? {}).map((pair) => pair.join('='));
  return el('div', { id: 'heading' },
    el('h1', {}, tile.name, badge(tile.phase), el('span', { class: 'faint' }, tile.version)),
    (tile.source || tile.ring) && el('p', { id: 'source' }, tile.source && `Source: ${tile.source} `,
      tile.ring && el('a', { href: addressOf({ ring: tile.ring }) }, `in ring ${tile.ring}`)),
    el('p', {}, labels.map((label) => el('a', { class: 'label', 'data-key': label, href: addressOf({ labels: label }) }, label))));
}

const why = ({ settled, reasons }) => reasons && el('section', { id: 'why' },
  el('h2', {}, settled ? 'Note' : 'Why it is not ready'), reasons.map((reason) => el('p', {}, reason)));

const stepList = (id, title, steps) => steps.length > 0 && el('section', { id }, el('h2', {}, title),
  steps.map(({ text, command }) => el('article', { 'data-key': command }, el('p', {}, text), command && el('pre', {}, command))));

const nextSteps = ({ steps = [] }) => [
  stepList('steps', 'To do', steps.filter((step) => !step.deletes)),
  stepList('deleting', 'To do, with care: these commands delete', steps.filter((step) => step.deletes)),
];

function facts(declared, status) {
  const pool = status.clusterPool;
  return [
    status.message,
    status.version && `runs ${status.version}`,
    declared.version && declared.version !== status.version && `declares ${declared.version}`,
    status.controlPlane && `control plane ${status.controlPlane.done} of ${status.controlPlane.total}`,
    pool && `${pool.ready} ready and ${pool.standby} on standby, of ${pool.size}`,
    status.registration && `registration: ${status.registration}`,
    declared.credentialsMode && `credentials: ${declared.credentialsMode}`,
  ].filter(Boolean).join(' · ');
}

const objects = ({ declared, clusters = [] }) => section('Cluster objects', el('table', {}, declared.map((d) => {
  const status = clusters.find((c) => c.kind === d.kind && c.namespace === d.namespace && c.name === d.name) ?? {};
  return el('tr', {}, el('th', {}, el('span', {}, `${d.namespace}/${d.name} `, el('small', {}, d.kind))),
    el('td', {}, badge(status.phase ?? 'Unknown')), el('td', { class: 'wide' }, facts(d, status)));
})));

const poolTones = { Complete: 'Running', RollingOut: 'Updating', Paused: 'Hibernating', Waiting: 'Hibernating' };

function pool({ kind, name, state, desired, updated, old = 0, version, targetVersion, message, cause }) {
  const machines = `${updated} of ${desired} machines up to date${old ? `, ${old} old` : ''}`;
  const versions = [...new Set([version, targetVersion])].filter(Boolean).join(' → ');
  const detail = (state === 'RollingOut' && cause) || message; // the message would repeat the counts
  const progress = {
    role: 'progressbar', 'aria-label': name, 'aria-valuemax': desired, 'aria-valuenow': Math.min(updated, desired), 'aria-valuetext': machines,
  };
  return el('article', { class: 'pool' },
    el('h3', {}, el('span', {}, `${name} `, el('small', {}, kind)), state || 'No status yet'),
    bar(progress, Math.max(desired, updated + old), [updated, poolTones[state] ?? 'Failed'], [old, 'old']),
    state && el('p', { class: 'faint' }, [machines, versions, detail].filter(Boolean).join(' · ')));
}

function migrationState({ usesV1beta1, migrations }) {
  const uses = { True: 'Still uses Cluster API v1beta1', False: 'Uses Cluster API v1beta2 only' }[usesV1beta1?.status] ?? 'Not known';
  return (usesV1beta1 || migrations) && el('section', { id: 'migration' }, el('h2', {}, 'Migration'),
    usesV1beta1 && el('p', {}, el('b', {}, uses), usesV1beta1.message && `: ${usesV1beta1.message}`),
    migrations?.map(migration) ?? (usesV1beta1.status === 'True' && el('p', { class: 'faint' }, 'No Migration covers it. Start with: slipway migrate')));
}

const conditions = (all) => all && section('Conditions', el('table', {}, all.map((c) => el('tr', {},
  el('th', {}, c.type), el('td', {}, c.status), el('td', {}, c.reason), el('td', { class: 'wide' }, c.message),
  el('td', { class: 'faint' }, ago(c.lastTransitionTime))))));

export function showCluster(detail) {
  if (detail.absent) {
    fill(byId('detail'), el('h1', {}, detail.absent), deletions(detail.deletions));
    return;
  }
  fill(byId('detail'), heading(detail), deletions(detail.deletions), why(detail), nextSteps(detail), objects(detail),
    detail.pools && section('Pools', detail.pools.map(pool)), detail.graphs?.map(graph),
    migrationState(detail), conditions(detail.conditions));
}
