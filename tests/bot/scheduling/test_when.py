from datetime import datetime
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearhear.bot.scheduling.timetable import Timetable
from hearhear.bot.scheduling.when import read_timetable
from hearhear.bot.scheduling.zones import require_zone, zones_matching
from hearhear.engine.errors import InputError


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("weekdays 18:00", "weekdays at 18:00"),
        ("“Every weekday at 6 PM”", "weekdays at 18:00"),
        ("Mon–Fri 18h00", "weekdays at 18:00"),
        ("ｄａｉｌｙ　１８：００", "every day at 18:00"),
        ("18.30", "every day at 18:30"),
        ("12am", "every day at 00:00"),
        ("weekends at noon", "weekends at 12:00"),
        ("mon, thu 7:30pm", "every Monday and Thursday at 19:30"),
        ("7:30 p.m. on Tuesdays and Thursdays", "every Tuesday and Thursday at 19:30"),
        ("fri to mon 0900", "every Monday, Friday, Saturday and Sunday at 09:00"),
        ("every day at 9am and 6pm", "every day at 09:00 and 18:00"),
        ("hourly", "every hour"),
        ("`0 18 * * MON-FRI`", "`0 18 * * mon-fri`"),
        ("5 18 * * 7", "every Sunday at 18:05"),
        ("@daily", "every day at 00:00"),
    ],
)
def test_a_time_is_read_as_people_type_it(typed, read):
    timetable, zone = read_timetable(typed)
    assert (timetable.description, zone) == (read, None)


@pytest.mark.parametrize(
    ("locale", "typed", "english"),
    [
        ("fr", "Lundis et jeu. 18h30", "mon, thu 18:30"),
        ("fr", "weekdays 18:00 Europe/Paris", "weekdays 18:00"),
        ("fr", "lun.-ven. 18h", "weekdays 18:00"),
        ("de", "Mo-Fr 9:00 und 18:00", "weekdays 9:00, 18:00"),
        ("es", "miercoles y sábados 18:00 America/Santo_Domingo", "wed, sat 18:00"),
        ("pt_BR", "segunda-sexta 18h", "weekdays 18:00"),
        ("pt_BR", "terças-feiras e sáb 18h", "tue, sat 18:00"),
        ("ja", "月曜日、木18:00", "mon, thu 18:00"),
        ("zh_Hans", "周一和星期四 18:00", "mon, thu 18:00"),
    ],
)
def test_days_are_read_in_the_members_language(monkeypatch, locale, typed, english):
    expected = read_timetable(english)[0]
    for module in ("bot.scheduling.when", "i18n.formatting"):  # It needs no catalogue.
        monkeypatch.setattr(f"hearhear.{module}.current_locale", lambda: locale)
    assert read_timetable(typed)[0] == expected


@pytest.mark.parametrize(
    ("typed", "zone"),
    [
        ("weekdays 6pm EST", "America/New_York"),
        ("18:00 (Europe/Paris)", "Europe/Paris"),
        ("sundays 9am São Paulo time", "America/Sao_Paulo"),
    ],
)
def test_the_words_may_name_the_zone(typed, zone):
    assert read_timetable(typed)[1] == zone


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("*/30 * * * *", "more than one debate an hour"),
        ("0,59 3 29 2 *", "more than one debate an hour"),
        ("every 10 minutes", "more than one debate an hour"),
        ("daily 23:45 and 0:15", "more than one debate an hour"),
        ("0 0 18 * * *", "five fields"),
        ("0 25 * * *", "`25` does not fit"),
        ("0 0 31 2 *", "`31` does not fit"),
        ("weekdays", "no time of day"),
        ("weekly 18:00", "no day of the week"),
        ("weekdays 25:00", "not a time of day"),
        ("daily 9 and 6pm", "am or pm"),
        ("weekdays at 6", "am or pm"),
        ("mon 9:00, fri 18:00", "same times"),
        ("every other monday 18:00", '"other"'),
        ("weekdays except friday 18:00", '"except"'),
        ("every 2 hours", "cron line"),
        ("every 2h", "cron line"),
        ("off", "action:pause"),
        ("tomorrow 18:00", '"tomorrow"'),
    ],
)
def test_what_cannot_be_scheduled_is_refused_with_the_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        read_timetable(typed)


_PIECES = ["*", "0", "5", "31", "*/0", "1-5", "5-1", "L", "5L", "1#6", "?", "mon", "6pm", "-", "٣"]


@given(st.lists(st.sampled_from(_PIECES), max_size=6).map(" ".join) | st.text(max_size=20))
def test_any_text_is_refused_or_gives_times_an_hour_apart(typed):
    try:
        timetable, _ = read_timetable(typed)
    except InputError as error:
        assert error.field == "when"
    else:
        first, second = islice(timetable.times_after(1_800_000_000), 2)
        assert second - first >= 3600


@pytest.mark.parametrize(
    ("cron", "after", "following"),
    [
        ("30 2 * * *", "2027-03-28T00:00+01:00", "2027-03-28T03:00+02:00"),
        ("30 2 * * *", "2027-10-31T02:30+02:00", "2027-11-01T02:30+01:00"),
        ("30 2 * * *", "2027-10-31T02:10+01:00", "2027-11-01T02:30+01:00"),
    ],
)
def test_a_time_that_the_clocks_skip_or_repeat_comes_once(cron, after, following):
    timetable = Timetable(cron=(cron,), zone="Europe/Paris")
    after, following = (datetime.fromisoformat(each).timestamp() for each in (after, following))
    assert timetable.next_after(after) == following


def test_a_zone_is_found_by_its_city_and_a_slip_gets_advice():
    assert require_zone("new york") == zones_matching("New Y")[0] == "America/New_York"
    for typed, advice in [("Europe/Pariss", "Europe/Paris`?"), ("UTC+2", "changes of the clocks")]:
        with pytest.raises(InputError) as refused:
            require_zone(typed)
        assert advice in str(refused.value)
