import pytest

from sim.estimate import Estimate
from sim.phrases import YOU, Quantity, Verdict, does, listed, number, percent, subject


@pytest.mark.parametrize(
    ("estimate", "text"),
    [
        ((1612.3, 1603.1, 1621.5), "1612 ± 9"),
        ((1500.04, 1500.0, 1500.08), "1500.04 ± 0.04"),
        ((5.2, 0.3, 10.1), "5.2 ± 4.9"),
        ((100, 21, 100), "100 (21 to 100)"),
        ((32, 3, 66), "32 (3 to 66)"),  # "32 ± 34" would seem to reach zero
        ((1700, 1650, None), "1700 (at least 1650)"),
        ((1300, None, 1350), "1300 (at most 1350)"),
        ((1500, None, None), "1500 (no interval)"),
    ],
)
def test_an_estimate_reads_no_surer_and_no_less_sure_than_it_is(estimate, text):
    assert str(number(Estimate(*estimate))) == text


def test_a_unit_and_a_sign_stand_where_a_reader_expects_them():
    assert str(percent(Estimate(0.123, 0.119, 0.127))) == "12.3 ± 0.4%"
    assert str(percent(Estimate(0.001, 0, 0.009))) == "0.1% (0.0 to 0.9)"
    assert str(Quantity(Estimate(61, 55, 67), unit="%", as_range=True)) == "61% (55 to 67)"
    assert str(Quantity(Estimate(30, 25, 35), unit=" Elo", is_signed=True)) == "+30 ± 5 Elo"
    assert str(number(Estimate.of({"elo": None, "elo_low": None, "elo_high": None}, "elo"))) == "-"


def test_a_verdict_is_one_text_with_its_sample_at_the_end():
    assert str(Verdict("a wins", "By 3", "5 games")) == "a wins. By 3 (5 games)."
    assert str(Verdict("a wins")) == "a wins."


def test_a_long_list_is_cut_short():
    assert [listed("abc"), listed("abc", 3), listed("abcd", 2)] == [
        "a, b and c",
        "a, b and c",
        "a, b and 2 more",
    ]


def test_a_verb_agrees_with_the_reader_and_not_with_a_bot_called_you():
    assert [does(name, "have") for name in (YOU, "you", "ann")] == ["You have", "you has", "ann has"]
    assert [subject(YOU, "ann"), subject("ann", YOU)] == ["You and ann", "ann and you"]
