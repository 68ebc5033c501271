// What goes on around the clusters: Fleets, runs, migrations, and deletions that wait.
import { clusterAddress } from './address.js';
import { el, fill, section } from './dom.js';
import { conditionBadge } from './phases.js';

export const commit = (id) => id && el('code', { title: id }, /^[0-9a-f]{40,}$/.test(id) ? id.slice(0, 7) : id);

function span(milliseconds) {
  const seconds = Math.max(0, Math.round(milliseconds / 1000));
  const [size, unit] = [[86400, 'd'], [3600, 'h'], [60, 'min']].find(([s]) => seconds >= 2 * s) ?? [1, 's'];
  return `${Math.floor(seconds / size)} ${unit}`;
}

const age = (time) => `${span(Date.now() - new Date(time))} ago`;

export const ago = (time) => el('time', { datetime: time, title: time }, age(time));

const timeLeft = (time) => (new Date(time) > Date.now() ? `in ${span(new Date(time) - Date.now())}` : 'due now');

export const due = (time) => el('time', { class: 'due', datetime: time }, timeLeft(time));

export function updateAges() {
  for (const time of document.querySelectorAll('time')) fill(time, (time.matches('.due') ? timeLeft : age)(time.dateTime));
}

const ready = (condition) => conditionBadge(condition?.status, condition?.reason ?? 'No status yet');

export const fleets = (all) => all && section('Fleets', all.map((fleet) => el('article', {},
  el('h3', {}, fleet.name, ready(fleet.ready)),
  el('p', {}, fleet.ready?.message),
  fleet.published && el('p', { class: 'faint' }, 'Published from ', commit(fleet.published)),
  fleet.ready && fleet.stale && el('p', { class: 'faint' }, fleet.stale),
  fleet.faults?.map((fault) => el('p', { class: 'bad' }, fault)))));

export const runs = (all) => all && section('Last runs', all.map((run) => el('article', { title: run.message },
  el('h3', {}, run.name, conditionBadge(run.succeeded, run.reason)),
  el('p', { class: 'faint' }, `${run.pipeline} `, commit(run.revision), ' · ', ago(run.started),
    run.finished && ` · took ${span(new Date(run.finished) - new Date(run.started))}`),
  run.succeeded === 'False' && el('p', {}, run.message))));

function step({ name, done, current, reason, message }) {
  const title = [reason, message].filter(Boolean).join(': ');
  return el('li', { class: done ? 'done' : undefined, 'aria-current': current ? 'step' : undefined, title },
    done && '✓ ', current && '▸ ', name);
}

export const migration = (m) => el('article', {},
  el('h3', {}, m.name, ready(m.ready)),
  el('p', { class: 'faint' }, `Fleet ${m.fleet}, mode ${m.mode}`),
  el('ol', { class: 'steps' }, m.steps.map(step)),
  el('p', {}, m.ready?.message));

export const migrations = (all) => all && section('Migrations', all.map(migration));

export const deletions = (all) => all && section('Waiting for you', all.map((d) => el('article', { 'data-key': d.application },
  el('p', {}, el('a', { href: clusterAddress(d.application) }, d.application), `: ${d.text}`),
  el('pre', {}, d.command))));
