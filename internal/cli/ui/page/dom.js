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

// arrange gives a parent these children. It never moves the one with the focus, which would lose it.
export function arrange(parent, children) {
  const wanted = new Set(children), focused = document.activeElement;
  for (const child of [...parent.childNodes]) if (!wanted.has(child)) child.remove();
  let next = parent.firstChild;
  for (const child of children) {
    // A child that is passed over is moved when its turn comes.
    if (child === next || child === next?.nextSibling || child.contains(focused)) next = child.nextSibling;
    else parent.insertBefore(child, next);
  }
}

// update makes a node look like another, and returns it. It keeps its listeners.
export function update(node, like) {
  if (node.isEqualNode(like)) return node;
  if (node instanceof Text) {
    node.data = like.data;
    return node;
  }
  for (const name of node.getAttributeNames()) if (!like.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of like.attributes) {
    if (name === 'style') node.style.cssText = value; // the page's policy forbids setting the attribute
    else if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  fill(node, [...like.childNodes]);
  return node;
}

const identity = (node) => `${node.nodeName} ${node.id ?? ''} ${node.dataset?.key ?? ''}`;

// fill updates a parent's children in place, so that the focus, a selection and an open menu survive.
// Children are matched by their tag, id and data-key, and then in order.
export function fill(parent, ...children) {
  const old = Map.groupBy(parent.childNodes, identity);
  arrange(parent, present(children).map((child) => {
    const wanted = child instanceof Node ? child : new Text(child), kept = old.get(identity(wanted))?.shift();
    return kept ? update(kept, wanted) : wanted;
  }));
}

// bar shows parts of a whole, each as [amount, tone].
export function bar(attributes, whole, ...parts) {
  return el('span', { class: 'bar', ...attributes }, parts.map(([amount, tone]) => {
    const part = el('span', { class: tone });
    part.style.width = `${whole ? (100 * amount) / whole : 0}%`;
    return part;
  }));
}

export const section = (title, ...children) => el('section', { 'data-key': title }, el('h2', {}, title), children);

export const count = (n, noun) => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;
