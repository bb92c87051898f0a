"""What pages may use to ask for a diagnosis, and to show one."""

from sim.reports import diagnosis as report
from sim.reports import trials
from sim.reports.charts.prices import price_chart
from sim.service.diagnoses import asking, reading
from sim.service.diagnoses.reading import DiagnosisJob
from sim.service.diagnoses.spec import DIAGNOSES, MOST_RIVALS, SECONDS, Outcome, most_games
from sim.studies.diagnosis.result import Diagnosis, Example, Weakness
from sim.tournament.commands import command_in
