"""The rows of `jobs` that are challenges."""

import json
from datetime import datetime
from typing import Any

from sim.service.db.database import Records, stamp

KIND = "challenge"


def unfinished_of(records: Records, author: str) -> dict[int, Any]:
    """Each job's spec, by its number."""
    query = "SELECT id, spec FROM jobs WHERE state IN ('queued', 'running') AND kind = ? AND author = ?"
    return {number: json.loads(spec) for number, spec in records.execute(query, (KIND, author))}


def times_of(records: Records, author: str, since: datetime) -> list[datetime]:
    """Oldest first. One that failed is the service's fault, and is left out."""
    query = (
        "SELECT created FROM jobs "
        "WHERE kind = ? AND author = ? AND state != 'failed' AND created > ? ORDER BY created"
    )
    return [datetime.fromisoformat(time) for (time,) in records.execute(query, (KIND, author, stamp(since)))]


def latest_with(records: Records, game: str, players: int, author: str, name: str, most: int) -> list[int]:
    """Of any version of that bot, on either side; newest first."""
    query = (
        "SELECT jobs.id FROM jobs, json_each(spec, '$.bots') AS bot "
        "WHERE kind = ? AND json_extract(spec, '$.players') = ? AND json_extract(bot.value, '$.game') = ? "
        "AND json_extract(bot.value, '$.author') = ? AND json_extract(bot.value, '$.name') = ? "
        "ORDER BY jobs.id DESC LIMIT ?"
    )
    return [number for (number,) in records.execute(query, (KIND, players, game, author, name, most))]
