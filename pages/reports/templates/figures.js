// A figure is drawn once, when it is wanted, at the size that it has on paper.
const figureConfig = JSON.parse(document.currentScript.dataset.config);
let drawing;

// Draws the part's first figure that is not drawn yet, and says whether there was one.
function drawNext(part) {
  const place = part?.querySelector("[data-figure]");
  if (!place) return false;
  const { data, layout } = JSON.parse(place.dataset.figure);
  delete place.dataset.figure;
  Plotly.newPlot(place, data, { ...layout, width: parseInt(place.style.width) }, figureConfig);
  return true;
}

// One at a time, so that the reader can go on.
function drawMeanwhile(...parts) {
  clearTimeout(drawing);
  drawing = setTimeout(() => parts.some(drawNext) && drawMeanwhile(...parts), 30);
}

addEventListener("beforeprint", () => {
  while (drawNext(document.body));
});
