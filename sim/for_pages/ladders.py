"""What the Ladder page and a bot's own page may use."""

from sim.players.builtin import is_quick_builtin
from sim.service.challenges import challenging
from sim.service.challenges.challenging import Challenge
from sim.service.challenges.spec import CHALLENGES, SECONDS, most_games
from sim.service.jobs.allowances import Allowance
from sim.service.ladders.bot_record import BotRecord, placement_runs, record_of
