import pytest

from sim.reports import duel as report
from sim.studies.duel.result import Duel, DuelSide


def duel(verdict, elo, low, high):
    a, b = (DuelSide(name=name, version="0") for name in "ab")
    figures = {"verdict": verdict, "elo": elo, "elo_low": low, "elo_high": high, "games": 2000, "deals": 1000}
    return Duel(game="216", players=2, rules={}, seed="1", a=a, b=b, **figures)


@pytest.mark.parametrize(
    ("result", "said"),
    [
        (("better", 40, 31, 49), "a is 40 ± 9 Elo better than b"),
        (("worse", -40, -49, -31), "a is 40 ± 9 Elo worse than b"),
        (("worse", -1200, None, -850), "a is at least 850 Elo worse than b"),
        (("equal", 1, -3, 5), "a and b are equal to within 5 Elo. The lead of a is +1 ± 4 Elo"),
        (
            ("undecided", -3, -23, 17),
            "Undecided: it is not clear whether a or b is better. The lead of a is -3 ± 20 Elo",
        ),
        (
            ("undecided", -30, -50, -10),
            "Undecided: a is worse than b, but the games ran out before they showed by how much. "
            "The lead of a is -30 ± 20 Elo",
        ),
    ],
)
def test_the_json_holds_the_sentence_and_reads_back(result, said):
    stored = report.as_json(duel(*result))
    assert stored["sentence"] == f"{said} (2,000 games on 1,000 deals)."
    assert Duel.model_validate(stored) == duel(*result)


def test_the_table_gives_each_bots_lead_over_the_other():
    _, rows = report.table(duel("better", 40, 31, 49)).as_text()
    assert [row[:3] for row in rows] == [["a", "+40 ± 9", "2,000"], ["b", "-40 ± 9", "2,000"]]
