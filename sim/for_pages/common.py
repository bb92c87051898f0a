"""What every page may use: the store, errors, phrases, tables and spreadsheets."""

from sim.errors import AleaError, BadFileError, InvalidOptionError, StoreError, unknown, worded
from sim.estimate import Estimate
from sim.installed import site_folders
from sim.phrases import Quantity, Verdict, counted, games_on_deals, listed, number, percent, percentage_points
from sim.players.text import harmless, one_line
from sim.reports.tables import LONGEST_TEXT, Cell, Link, Number, Table, inline_html
from sim.spreadsheets.encodings import LANGUAGES, described, how_names_read
from sim.spreadsheets.reading import DELIMITERS, MOST_BYTES, SheetError, text_of
from sim.spreadsheets.writing import csv_bytes
from sim.store import Store
