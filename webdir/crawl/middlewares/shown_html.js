// The page's HTML with the contents of open shadow roots in their places, or null if it has none.
() => {
  if (![...document.querySelectorAll("*")].some(element => element.shadowRoot)) return null;
  // A document without a window, so that copying runs no script and loads nothing.
  const inert = document.implementation.createHTMLDocument();

  const shownChildren = node => {
    if (node.shadowRoot) return node.shadowRoot.childNodes;
    if (node instanceof HTMLSlotElement && node.assignedNodes().length) return node.assignedNodes();
    return node.localName === "noscript" ? [] : node.childNodes;
  };
  const copyChildren = (node, parent) => {
    for (const child of shownChildren(node)) {
      const isWrapper = child instanceof HTMLSlotElement;
      copyChildren(child, isWrapper ? parent : parent.appendChild(inert.importNode(child)));
    }
  };
  const root = inert.importNode(document.documentElement);
  copyChildren(document.documentElement, root);
  return "<!DOCTYPE html>" + root.outerHTML;
}
