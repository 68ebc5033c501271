// The address is the only record of what the page shows, so that a view can be bookmarked, and Back and Reload work.
// A control writes to it at once, and takes its value from it.

export const view = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const addressOf = (values) => `#${new URLSearchParams(Object.entries(values).filter(([, value]) => value))}`;

// clusterAddress keeps the filters, for the way back.
export const clusterAddress = (cluster, filters = view()) => addressOf({ ...filters, cluster });

// setFilter leaves no history, or each key pressed would be a step back.
export const setFilter = (name, value) => location.replace(addressOf({ ...view(), [name]: value }));

export const toggleFilter = (name, value) => setFilter(name, view()[name] === value ? '' : value);
