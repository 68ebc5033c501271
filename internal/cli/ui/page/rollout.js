import { commit, due } from './activity.js';
import { toggleFilter } from './address.js';
import { bar, el } from './dom.js';
import { conditionBadge } from './phases.js';

// The headings under which a ring counts its clusters, each with its words and its tone in the bar.
const headings = [
  ['upToDate', 'up to date', 'Running'], ['soaking', 'soaking', 'Resuming'], ['changing', 'changing', 'Updating'],
  ['failed', 'failed', 'Failed'], ['behind', 'behind', 'old'], ['passedOver', 'passed over', 'Hibernating'],
];

const waits = ({ waiting, approval }) => waiting && el('p', {}, `Waits: ${waiting.message}`,
  waiting.until && [' (', due(waiting.until), ')'], approval && waiting.reason !== 'Approval' && '; it also needs an approval');

function ring(r, chosen) {
  const counts = headings.filter(([field]) => r[field]).map(([field, words]) => `${r[field].toLocaleString('en')} ${words}`);
  return el('div', { class: 'ring', 'data-key': r.name },
    el('button', { 'aria-pressed': r.name === chosen, title: 'Show only this ring', onclick: () => toggleFilter('ring', r.name) }, r.name),
    el('div', {},
      bar({}, r.total, ...headings.map(([field, , tone]) => [r[field] ?? 0, tone])),
      el('p', { class: 'faint' }, counts.join(' · ') || 'no clusters'),
      r.failures && el('p', { class: 'bad' }, `Failed: ${r.failures}`),
      waits(r)));
}

const steps = (all) => all && el('div', { class: 'advice' },
  all.map(({ text, command }) => el('div', { 'data-key': command }, el('p', {}, text), command && el('pre', {}, command))));

export const rollouts = (all, chosen) => all?.map((r) => el('section', { 'data-key': r.fleet },
  el('h3', {}, el('span', {}, el('b', {}, `Rollout of Fleet ${r.fleet} `), commit(r.revision)),
    conditionBadge({ Complete: 'True', Stopped: 'False' }[r.phase], r.phase)),
  r.notes?.map((note) => el('p', {}, note)),
  r.rings.map((each) => ring(each, chosen)),
  steps(r.nextSteps)));
