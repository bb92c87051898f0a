// Each page of a report shows one of its views. The address names the last one chosen.
function drawCharts() {
  for (const chart of document.querySelectorAll(".alea-chart")) drawChart(chart, chart.dataset.figure);
}

function showView(id) {
  const view = document.getElementById(id);
  if (!view?.matches(".view")) return null;
  for (const other of view.parentNode.querySelectorAll(".view")) other.hidden = other !== view;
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
addEventListener("click", event => {
  if (!event.target.matches(".alea-shortcut")) return;
  event.preventDefault();
  const view = showView(event.target.hash.slice(1));
  history.replaceState(null, "", `#${view.id}`);
  view.querySelector(".alea-detail-anchor").scrollIntoView();
});
addEventListener("hashchange", followAddress);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawCharts);
followAddress();
drawCharts();
