import { updateAges } from './activity.js';
import { addressOf, view } from './address.js';
import { showCluster } from './cluster.js';
import { byId, el, fill } from './dom.js';
import { Fleet } from './fleet.js';

const fleet = new Fleet();
let stream, streamed, pause;
// opened is the cluster that is shown, if any.
let opened;

function showLink(hub, broken) {
  const lost = broken ?? (hub.lost && `Out of touch with the hub, trying again: ${hub.lost}`);
  document.body.classList.toggle('lost', Boolean(lost));
  if (hub.server) fill(byId('server'), hub.server);
  fill(byId('link'), lost ? '✕ Not live' : '● Live');
  fill(byId('notices'),
    lost && el('p', { class: 'bad', role: 'alert' }, `${lost} — what follows is as it was last seen.`),
    hub.notChecked?.map((what) => el('p', {}, `Not checked: ${what}`)));
}

// follow keeps one stream open. A tab that is not seen has none, as a browser gives each host only six connections.
function follow(url, handlers) {
  if (document.hidden && stream) url = undefined;
  if (url === streamed) return;
  stream?.close();
  streamed = url;
  if (!url) return;
  const mine = new EventSource(url);
  stream = mine;
  for (const [kind, handle] of Object.entries({ hub: showLink, ...handlers })) {
    mine.addEventListener(kind, (event) => handle(JSON.parse(event.data)));
  }
  mine.onerror = () => {
    showLink({}, 'slipway ui does not answer, trying again');
    // A browser tries again by itself, but not after an error page, such as a proxy's.
    if (mine.readyState === EventSource.CLOSED) setTimeout(() => stream === mine && route(true), 2000);
  };
}

function route(afresh) {
  const { cluster, ...filters } = view();
  if (afresh) streamed = undefined;
  document.title = cluster ? `${cluster} · slipway` : 'slipway';
  byId('fleet').hidden = Boolean(cluster);
  byId('cluster').hidden = !cluster;
  for (const id of ['home', 'back']) byId(id).href = addressOf(filters);
  const previous = opened;
  opened = cluster;
  clearTimeout(pause);
  if (cluster) {
    if (cluster !== previous) {
      fill(byId('detail'));
      scrollTo(0, 0);
      byId('back').focus();
    }
    follow(`api/cluster?${new URLSearchParams({ name: cluster })}`, { cluster: showCluster });
    return;
  }
  fleet.show(previous);
  const followFleet = () => follow(`api/fleet?${new URLSearchParams({ labels: filters.labels ?? '' })}`, fleet.handlers);
  // Half a selector is none, so the server is not asked until the typing pauses.
  if (document.activeElement === byId('labels')) pause = setTimeout(followFleet, 400);
  else followFleet();
}

addEventListener('hashchange', () => route());
document.addEventListener('visibilitychange', () => route());
setInterval(updateAges, 1000);
route();
