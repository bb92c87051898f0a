"""The rows of `jobs` that are diagnoses."""

from sim.service.db.database import Records

KIND = "diagnosis"


def latest_of(records: Records, game: str, players: int, author: str, name: str) -> list[int]:
    """Of any version of that bot, outside contests: the newest, and the newest that is done."""
    query = (
        "SELECT max(id), max(CASE state WHEN 'done' THEN id END) FROM jobs "
        "WHERE kind = ? AND json_extract(spec, '$.contest') = '' AND json_extract(spec, '$.players') = ? "
        "AND json_extract(spec, '$.bot.game') = ? AND json_extract(spec, '$.bot.author') = ? "
        "AND json_extract(spec, '$.bot.name') = ?"
    )
    found = records.execute(query, (KIND, players, game, author, name)).fetchone()
    return list(dict.fromkeys(filter(None, found)))
