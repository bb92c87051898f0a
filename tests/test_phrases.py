import pytest

from sim.phrases import with_margin


@pytest.mark.parametrize(
    ("estimate", "text"),
    [
        ((1612.3, 1603.1, 1621.5), "1612 ± 9"),
        ((1500.04, 1500.0, 1500.08), "1500.04 ± 0.04"),
        ((5.2, 0.3, 10.1), "5.2 ± 4.9"),
        ((100, 21, 100), "100 (21 to 100)"),
        ((1700, 1650, None), "1700 (at least 1650)"),
        ((1300, None, 1350), "1300 (at most 1350)"),
        ((1500, None, None), "1500 (no interval)"),
    ],
)
def test_an_estimate_reads_no_surer_and_no_less_sure_than_it_is(estimate, text):
    assert with_margin(*estimate) == text
