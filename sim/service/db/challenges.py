"""The rows of `jobs` that are challenges."""

from sim.service.db.database import Records

KIND = "challenge"


def latest_with(records: Records, game: str, players: int, author: str, name: str, most: int) -> list[int]:
    """Of any version of that bot, on either side; newest first."""
    query = (
        "SELECT jobs.id FROM jobs, json_each(spec, '$.bots') AS bot "
        "WHERE kind = ? AND json_extract(spec, '$.players') = ? AND json_extract(bot.value, '$.game') = ? "
        "AND json_extract(bot.value, '$.author') = ? AND json_extract(bot.value, '$.name') = ? "
        "ORDER BY jobs.id DESC LIMIT ?"
    )
    return [number for (number,) in records.execute(query, (KIND, players, game, author, name, most))]
