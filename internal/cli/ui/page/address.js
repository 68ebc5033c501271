// What the page shows is in its address, so that a view can be bookmarked, and Back works.

export const view = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const addressOf = (values) => `#${new URLSearchParams(Object.entries(values).filter(([, value]) => value))}`;

// setFilter leaves no history, or each key pressed would be a step back.
export const setFilter = (name, value) => location.replace(addressOf({ ...view(), [name]: value }));

export const toggleFilter = (name, value) => setFilter(name, view()[name] === value ? '' : value);
