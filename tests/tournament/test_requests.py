import pytest

from sim.errors import InvalidOptionError
from sim.studies.check.request import CheckRequest
from sim.tournament.requests import RunRequest


def test_an_empty_list_of_bots_is_refused_under_its_own_name():
    with pytest.raises(
        InvalidOptionError, match=r"^`bots` names no bot\. List at least one, or leave it out"
    ):
        RunRequest(game="216", bots=[])
    with pytest.raises(InvalidOptionError, match=r"^`bot` names no bot\. List at least one\.$"):
        CheckRequest(bot=[])


def test_the_game_216_may_be_given_as_a_number():
    assert (RunRequest(game=216).game, CheckRequest(bot="hasty", game=216).game) == ("216", "216")
    assert CheckRequest(bot="hasty").game is None
