"""What the pages of `alea serve` may use, and the rules on who may see what."""

from sim.declare import Form
from sim.engine.rule_fields import Rule, rules_of
from sim.players.bundle import zipped
from sim.players.limits import Limits
from sim.players.templates import template
from sim.service import visibility
from sim.service.access import ORGANISER, VISITOR, NotAllowedError, NotFoundError, Viewer, needs_tokens
from sim.service.contests import organising, tables, times
from sim.service.contests.overview import Overview, names, overview
from sim.service.contests.sheet import sheet_of
from sim.service.contests.tables import RANKING_LEGEND
from sim.service.db import jobs
from sim.service.db.jobs import Job
from sim.service.db.ladders import Board, Rung, history
from sim.service.db.submissions import Receipt
from sim.service.db.tokens import invited
from sim.service.http import sign_in
from sim.service.http.gate import Gate, person_of, viewer_of
from sim.service.http.routes import api_routes
from sim.service.http.sign_in import sign_in_route
from sim.service.jobs import job_queue
from sim.service.ladders import standings
from sim.service.ladders.standings import Arrival, Ladder
from sim.service.launches import launching
from sim.service.launches.forecast import in_words, seconds_left
from sim.service.launches.kinds import KINDS
from sim.service.launches.launching import JobDetails, Preview
from sim.service.launches.plans import bot_choices, command_for_launch, default_bots
from sim.service.launches.specs import Attachment, Launch, Value, digest_of
from sim.service.play.open_games import OpenGames, opponents, refusal_of_users_bots
from sim.service.play.replay_turns import ReplayTurns
from sim.service.rosters.roster import parse_roster
from sim.service.rosters.table import Roster
from sim.service.settings import MOST_BOTS_AN_AUTHOR, MOST_IMPORT_SECONDS, MOST_UPLOAD_BYTES, Settings
from sim.service.submissions import receipts
from sim.service.visibility import may_see_luck, notes_seen_by, replay_seen_by, results_seen_by, without_paths
from sim.store.bot_files import ENTRY, VALUES
from sim.studies.check.result import Check, CheckFinding
from sim.studies.deck_tuning.request import GAME
from sim.studies.rule_search.request import ANY
from sim.studies.sweep.request import PLAYERS
from sim.tournament.requests import entry_of, parse_vary
