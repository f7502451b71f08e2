"use strict";
const form = document.getElementById("filters");
const { search, subject, count } = form.elements;
const batches = [...document.querySelectorAll(".batch")];
const total = document.querySelectorAll(".change").length;
const texts = new Map();

function textOf(change) {
  if (!texts.has(change)) texts.set(change, change.textContent.toLowerCase());
  return texts.get(change);
}

function filter() {
  const chosen = new FormData(form);
  const classes = chosen.getAll("class");
  const flags = chosen.getAll("flag");
  const terms = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const subjectKey = subject.value;
  const matches = (change) =>
    (!classes.length || classes.includes(change.dataset.class)) &&
    (!flags.length || flags.some((flag) => change.dataset.flags.includes(flag))) &&
    (!subjectKey || subjectKey === change.dataset.subject) &&
    terms.every((term) => textOf(change).includes(term));

  let shown = 0;
  for (const batch of batches) {
    const shownBefore = shown;
    for (const change of batch.children) {
      const wanted = matches(change);
      change.toggleAttribute("hidden", !wanted);
      if (wanted) shown += 1;
    }
    batch.toggleAttribute("hidden", shown === shownBefore);
  }
  count.value = `${shown.toLocaleString("en")} of ${total.toLocaleString("en")}`;
  document.getElementById("nothing").hidden = shown > 0;
}

// The reset event comes before the form is cleared.
function clear() {
  search.value = subject.value = "";
  for (const box of form.querySelectorAll(":checked[type=checkbox]")) box.checked = false;
  filter();
}

function revealLinkedChange() {
  const change = document.getElementById(location.hash.slice(1));
  if (!change?.matches(".change")) return;
  if (change.hidden) clear();
  change.open = true;
  change.scrollIntoView();
}

form.hidden = false;
form.addEventListener("input", filter);
form.addEventListener("reset", clear);
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", revealLinkedChange);
addEventListener("click", ({ target }) => {
  if (!target.matches("a.tile")) return;
  clear();
  subject.value = target.dataset.subject;
  filter();
});
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    search.focus();
  } else if (event.key === "Escape") {
    clear();
  }
});
filter();
revealLinkedChange();
