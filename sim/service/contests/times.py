"""Deadlines as people type and read them. A time is never shown without its zone."""

import functools
import os
import re
import zoneinfo
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from sim.errors import InvalidOptionError
from sim.phrases import counted

_UNITS = {"d": ("day", 86400), "h": ("hour", 3600), "m": ("minute", 60), "s": ("second", 1)}
_FROM_NOW = re.compile(r"\+(\d{1,6}) ?([dhms])")
_ON_THE_CLOCK = re.compile(
    r"(\d{4})-(\d\d?)-(\d\d?)[T ]+(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? *(.*)", re.IGNORECASE
)
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?", re.IGNORECASE)
_FORMS = 'Write it as "2027-03-01 18:00 Europe/Berlin", as 2027-03-01T18:00+01:00, or as +90m, +2h or +7d.'


@functools.cache
def zone_names() -> list[str]:
    """By place. An abbreviation such as EST or IST means several things, or ignores summer time."""
    places = [name for name in zoneinfo.available_timezones() if "/" in name and not name.startswith("Etc/")]
    return ["UTC", *sorted(places)]


def local_zone() -> str:
    """By its name where the system tells it, since its offset may change before the deadline."""
    name = (os.environ.get("TZ") or os.path.realpath("/etc/localtime")).lstrip(":").rpartition("zoneinfo/")[2]
    return name if name in zone_names() else _offset_name(datetime.now().astimezone())


def parse_time(text: str, default_zone: str, what: str) -> tuple[datetime, str]:
    """The time, and the name of the zone in which it was read."""
    typed = " ".join(text.split())
    if found := _FROM_NOW.fullmatch(typed.lower()):
        seconds = int(found[1]) * _UNITS[found[2]][1]
        return (datetime.now(UTC) + timedelta(seconds=seconds)).replace(microsecond=0), default_zone
    if not (found := _ON_THE_CLOCK.fullmatch(typed)):
        raise InvalidOptionError(
            f"{what} cannot be {text[:60]!r}: it needs a date and a time of day. {_FORMS}"
        )
    *numbers, written = found.groups()
    if not (zone := _zone_named(written) if written else default_zone):
        raise InvalidOptionError(f"{what} has the unknown time zone {written[:40]!r}. {_FORMS}")
    try:
        year, month, day, hour, minute, second = (int(number or 0) for number in numbers)
        time = datetime(year, month, day, hour, minute, second, tzinfo=_zone(zone))
        if not 1970 < year < 3000:
            raise ValueError("the year is out of range")
    except ValueError as error:
        raise InvalidOptionError(f"{what} cannot be {text[:60]!r}: {error}. {_FORMS}") from None
    if time.utcoffset() != time.replace(fold=1).utcoffset():
        raise InvalidOptionError(
            f"The clocks of {zone} change at {time:%Y-%m-%d %H:%M}, so that time comes twice or not at all. "
            f"Choose another time, or give its offset, such as {_offset_name(time)}."
        )
    return time.astimezone(UTC), zone


def _zone_named(text: str) -> str | None:
    if text.upper() in ("Z", "GMT"):
        return "UTC"
    if found := _OFFSET.fullmatch(text):
        return f"UTC{found[1]}{int(found[2]):02}:{found[3] or '00'}".replace("+00:00", "")
    return next((name for name in zone_names() if name.lower() == text.lower().replace(" ", "_")), None)


def _zone(name: str) -> tzinfo:
    if found := _OFFSET.fullmatch(name):
        return timezone(int(f"{found[1]}1") * timedelta(hours=int(found[2]), minutes=int(found[3] or 0)))
    return UTC if name == "UTC" else zoneinfo.ZoneInfo(name)


def _offset_name(time: datetime) -> str:
    offset = f"{time:%z}"
    return "UTC" if offset == "+0000" else f"UTC{offset[:3]}:{offset[3:5]}"


def in_zone(time: datetime, zone: str) -> datetime:
    return time.astimezone(_zone(zone))


def shown(time: datetime, zone: str) -> str:
    there = in_zone(time, zone)
    clock = f"{there:%a %Y-%m-%d %H:%M:%S}" if there.second else f"{there:%a %Y-%m-%d %H:%M}"
    return f"{clock} {zone} ({_offset_name(there)})" if "/" in zone else f"{clock} {zone}"


def from_now(time: datetime) -> str:
    """Its two largest units, as "in 3 days 4 hours"; rounded down, so that nobody counts on too much."""
    seconds = int((time - datetime.now(UTC)).total_seconds())
    rest, parts = abs(seconds), list[str]()
    for unit, size in list(_UNITS.values())[:-1]:
        count, rest = divmod(rest, size)
        if count or parts:
            parts.append(counted(count, unit) if count else "")
    span = " ".join(parts[:2]).strip() or "under a minute"
    return f"in {span}" if seconds >= 0 else f"{span} ago"
