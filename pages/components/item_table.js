// Shows the server's table, and reports a click on a row or a heading.
let opened = null; // the row to return to by Back
let cameBack = false;
addEventListener("popstate", () => (cameBack = true));

export default ({ data, parentElement, setTriggerValue }) => {
  const frame = parentElement.querySelector(".item-table") ?? parentElement.appendChild(document.createElement("div"));
  const sorting = frame.querySelector("[data-sort]:focus")?.dataset.sort;
  frame.className = "item-table";
  frame.innerHTML = data;
  [...frame.querySelectorAll("[data-sort]")].find((each) => each.dataset.sort === sorting)?.focus();
  if (cameBack) frame.querySelector(`[data-item="${opened}"] button`)?.focus();
  cameBack = false;
  frame.onclick = ({ target }) => {
    const { item, sort } = target.closest("[data-item], [data-sort]")?.dataset ?? {};
    opened = item;
    if (item || sort) setTriggerValue(item ? "item" : "sort", item ?? sort);
  };
};
