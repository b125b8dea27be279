// Files that are dropped on the page. The innermost target takes them.

/**
 * @param {HTMLElement} element
 * @param {(files: File[]) => unknown} take
 * @param {GlobalEventHandlers} [area] where a drop counts, if that is more than the element
 */
export function dropTarget(element, take, area = element) {
  area.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    element.classList.add("dropping");
  });
  area.addEventListener("dragleave", () => element.classList.remove("dropping"));
  area.addEventListener("drop", (event) => {
    element.classList.remove("dropping");
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    event.stopPropagation();
    take([...event.dataTransfer.files]);
  });
  return element;
}
