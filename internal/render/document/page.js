"use strict";

const choices = [...document.querySelectorAll("header select")];

function filter() {
  for (const element of document.querySelectorAll("[data-workload], [data-collector]")) {
    element.hidden = choices.some(({ id, value }) => value && id in element.dataset && element.dataset[id] !== value);
  }
  for (const table of document.querySelectorAll(".table")) {
    table.hidden = !table.querySelector("tbody tr:not([hidden])");
  }
}

function sort(heading) {
  const body = heading.closest("table").tBodies[0];
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) {
    other.removeAttribute("aria-sort");
  }
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const words = new Intl.Collator("en", { numeric: true });
  body.append(...[...body.rows].sort((first, second) => {
    const a = first.cells[heading.cellIndex], b = second.cells[heading.cellIndex];
    // What is unknown goes last, either way.
    if (!a.textContent || !b.textContent) {
      return !a.textContent - !b.textContent;
    }
    if (a.dataset.value || b.dataset.value) {
      return direction * ((a.dataset.value ?? Infinity) - (b.dataset.value ?? Infinity));
    }
    return direction * words.compare(a.textContent, b.textContent);
  }));
}

for (const choice of choices) {
  choice.addEventListener("change", filter);
}
for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => sort(heading));
}
// A browser restores the choices on a reload.
window.addEventListener("pageshow", filter);
