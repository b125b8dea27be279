// What the reader is made of. A tab's label is its text `tab_NAME`.
export const TABS = /** @type {const} */ (["table", "findings", "overview", "files", "source", "compare"]);

// Everything that the first rows can do without. Each of these files in views/ exports
// `install(model, frame)`, and is loaded once the first table is on screen. frame.js has the hooks.
export const FEATURES = [
  "details",
  "findings",
  "overview",
  "files",
  "source",
  "compare",
  "status",
  "coverage",
  "redirects",
];
