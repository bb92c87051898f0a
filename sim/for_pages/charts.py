"""The charts that pages may draw."""

from sim.reports.charts import of_run
from sim.reports.charts.chances import chances_chart
from sim.reports.charts.colours import BLUE, GREY, ORANGE, SEAT, bot_colours
from sim.reports.charts.distributions import distributions
from sim.reports.charts.heat_map import surprise_map, variant_map
from sim.reports.charts.history import history_chart
from sim.reports.charts.intervals import Interval, difference_chart, interval_chart
from sim.reports.charts.odds import Spot, odds_chart
from sim.reports.charts.ratings import duration
from sim.reports.charts.tallies import Point, bars, grid, points
