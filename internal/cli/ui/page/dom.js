// Every element of the page is made here. A string can only become a text node or an attribute's value.

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

// present lets a caller write `condition && child`.
const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export const el = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

export const byId = (id) => document.getElementById(id);

// fill leaves the children alone that would come out the same, so that an update takes no selection or open menu away.
export function fill(parent, ...children) {
  const wanted = present(children).map((child) => (child instanceof Node ? child : new Text(child)));
  const focused = document.activeElement?.dataset.key;
  wanted.forEach((child, i) => {
    const old = parent.childNodes[i];
    if (!old) parent.append(child);
    else if (!old.isEqualNode(child)) old.replaceWith(child);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
  if (focused) [...parent.querySelectorAll('[data-key]')].find((e) => e.dataset.key === focused)?.focus({ preventScroll: true });
}

// bar shows parts of a whole, each as [amount, tone].
export function bar(attributes, whole, ...parts) {
  return el('span', { class: 'bar', ...attributes }, parts.map(([amount, tone]) => {
    const part = el('span', { class: tone });
    part.style.width = `${whole ? (100 * amount) / whole : 0}%`;
    return part;
  }));
}

export const section = (title, ...children) => el('section', {}, el('h2', {}, title), children);

export const count = (n, noun) => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;
