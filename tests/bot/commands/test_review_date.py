from datetime import UTC, datetime

import pytest

from hearhear.bot.commands.decisions.review_date import review_date
from hearhear.engine.errors import InputError

A_TUESDAY = datetime(2030, 1, 8, 9, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *((each, "2030-03-15 12:00") for each in (
            "2030-03-15", "15 March", "March 15th", "on 15 mar 2030", "15/03/2030", "3/15/30",
            "15.03.2030", "15 mars", "15. März", "2030年3月15日", "15/3", "2030/03/15",
        )),
        ("2030-03-04", "2030-03-04 12:00"),
        ("04/04/2030", "2030-04-04 12:00"),
        ("in 3 months", "2030-04-08 09:30"),
        ("3ヶ月後", "2030-04-08 09:30"),
        ("6 weeks", "2030-02-19 09:30"),
        ("next Friday", "2030-01-11 12:00"),
        ("next month", "2030-02-08 09:30"),
        ("June", "2030-06-08 12:00"),
        ("2 January", "2031-01-02 12:00"),
        ("15 March 9:00 CET", "2030-03-15 08:00"),
    ],
)  # fmt: skip
def test_a_date_is_read_as_people_type_it(typed, meant):
    assert f"{review_date(typed, A_TUESDAY):%Y-%m-%d %H:%M}" == meant


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("03/04", "two dates"),
        ("3.4.2030", "two dates"),
        ("yesterday", "not in the future"),
        ("2029-12-01", "not in the future"),
        ("3", "can't read"),
        ("when it hurts", "can't read"),
        ("31 February 2030", "can't read"),
        ("in 99999 years", "can't read"),
    ],
)
def test_what_is_no_one_future_date_is_refused_with_the_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        review_date(typed, A_TUESDAY)
