// Builds elements. Strings become text nodes, so nothing is ever read as markup.

export const byId = (id) => document.getElementById(id);

/** `element("p.note", "Hello")`. Children may be nested in lists; false and null are left out. */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  return fill(node, ...children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

export function button(selector, label, onClick) {
  const node = element(selector, label);
  node.addEventListener("click", (event) => {
    // By a double click's second half, another button may have taken the first one's place.
    if (event.detail < 2) onClick(event);
  });
  return node;
}

export const forScreenReaders = (text) => element("span.unseen", text);
