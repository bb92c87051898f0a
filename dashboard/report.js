// Each page of a report shows one of its views. The address names the last one chosen.
function drawCharts(parent) {
  for (const chart of parent.querySelectorAll(".alea-chart")) {
    if (chart.offsetWidth) drawChart(chart, JSON.parse(chart.dataset.figure));
  }
}

function showView(id) {
  const view = document.getElementById(id);
  if (!view?.matches(".view")) return null;
  for (const other of view.parentNode.querySelectorAll(".view")) other.hidden = other !== view;
  drawCharts(view);
  return view;
}

const followAddress = () => showView(location.hash.slice(1))?.scrollIntoView();

addEventListener("change", ({ target }) => {
  const place = [...target.closest(".view").querySelectorAll("select")].indexOf(target);
  const view = showView(target.value);
  target.value = target.querySelector("[selected]").value;
  view.querySelectorAll("select")[place]?.focus({ preventScroll: true });
  history.replaceState(null, "", `#${view.id}`);
});
addEventListener("hashchange", followAddress);
addEventListener("toggle", ({ target }) => drawCharts(target), true);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawCharts(document));
drawCharts(document);
followAddress();
