// Draws a plotly figure in the colour and the type of the text around it. Drawing again updates it in place.
function drawChart(element, figure) {
  const { color, fontFamily } = getComputedStyle(element);
  const [red] = color.match(/[\d.]+/);
  const grid = "rgba(138,144,154,0.2)";
  const axis = { gridcolor: grid, linecolor: grid, zerolinecolor: grid, automargin: true };
  const layout = {
    font: { color, family: fontFamily, size: 12 },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    hoverlabel: { bgcolor: red > 127 ? "#20242f" : "#fff", bordercolor: "#8a909a", font: { color, family: fontFamily } },
    xaxis: { ...axis, showgrid: false, title: { standoff: 12 } },
    yaxis: { ...axis, ticklabelstandoff: 6, title: { standoff: 12 } },
  };
  const config = { displayModeBar: false, responsive: true };
  return Plotly.react(element, figure.data, { ...figure.layout, template: { layout } }, config);
}
