import { el } from './dom.js';

// The phases, the worst first. Each has a mark of its own, so that none is told by its colour alone.
const marks = new Map(Object.entries({
  Failed: '✕', Blocked: '■', Degraded: '!', Unreachable: '↯', Missing: '○', Unknown: '?',
  Removing: '−', Installing: '+', Updating: '↑', Resuming: '▸', Hibernating: 'z', Running: '✓',
}));

export const phases = [...marks.keys()];

const known = (phase) => (marks.has(phase) ? phase : 'Unknown');

export const mark = (phase) => el('span', { class: `mark ${known(phase)}`, 'aria-hidden': true }, marks.get(known(phase)));

export const badge = (phase) => el('span', { class: 'badge' }, mark(phase), phase);

// conditionBadge shows a condition's status.
export function conditionBadge(status, text) {
  const phase = { True: 'Running', False: 'Failed' }[status] ?? 'Resuming';
  return el('span', { class: 'badge' }, mark(phase), text);
}
