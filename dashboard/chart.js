// Draws a plotly figure in the colour and the type of the text around it. Drawing again updates it in place.
function drawChart(element, figure) {
  element.figure = figure;
  widths.observe(element);
  redraw(element);
}

// A chart that is folded away has no width, and is drawn once it gets one.
const widths = new ResizeObserver(changes => {
  for (const { target } of changes) {
    if (target.offsetWidth !== target.drawnWidth) requestAnimationFrame(() => redraw(target));
  }
});

function redraw(element) {
  const width = (element.drawnWidth = element.offsetWidth);
  if (!width) return;
  const { color, fontFamily: family } = getComputedStyle(element);
  const isDark = color.match(/[\d.]+/)[0] > 127;
  const grid = "rgba(138,144,154,0.2)";
  const axis = { gridcolor: grid, linecolor: grid, zerolinecolor: grid, automargin: true, ticks: "", title: { standoff: 12 } };
  const look = {
    font: { color: isDark ? "#d5d8e0" : "#4a5060", family, size: 12 },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    hoverlabel: { bgcolor: isDark ? "#20242f" : "#fff", bordercolor: "#8a909a", font: { color, family } },
    xaxis: { ...axis, showgrid: false, ticklabelstandoff: 4 },
    yaxis: { ...axis, ticklabelstandoff: 6 },
  };
  const { data, layout } = JSON.parse(element.figure);
  const settings = { displayModeBar: false };
  Plotly.react(element, data, { ...layout, width, template: { layout: look } }, settings);
}
