"""A user's frame of games: checked, and looked over for the usual slips."""

from typing import Protocol, TypeAlias, runtime_checkable

import polars as pl

from sim.errors import InvalidOptionError

_TOO_MANY_FOR_CHANCE = 5  # games


@runtime_checkable
class _ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: object | None = None) -> object: ...


Frame: TypeAlias = pl.DataFrame | pl.LazyFrame | _ArrowStream


def doubt_about(seats: pl.DataFrame) -> str:
    """Of a `checked_frame`. Rows that count twice give a wrong table, and narrow intervals."""
    by_bot = seats.group_by("game", "bot").agg(rows=pl.len(), wins=(pl.col("win") > 0).sum())
    twice = (pl.col("rows") % 2 == 0).all() & (pl.col("wins") % 2 == 0).all()
    doubled = by_bot.group_by("bot").agg(is_so=twice & ((pl.col("wins") > 0).sum() >= _TOO_MANY_FOR_CHANCE))
    if (names := doubled.filter("is_so")["bot"].sort().to_list()) and len(doubled) > 1:
        return (
            f"Every row of {', '.join(map(repr, names[:5]))} comes twice in its game, with the same result. "
            "A join may have doubled these rows. Keep one row for each game and seat."
        )
    games = seats.group_by("game").agg(pl.col("win").sum(), rows=pl.len()).filter(pl.col("win") > 0)
    is_overfull = (pl.col("win") > 1.5).all() & (pl.len() >= _TOO_MANY_FOR_CHANCE)
    sizes = games.filter(pl.col("rows") >= 4, is_overfull.over("rows"))["rows"]
    if len(sizes):
        return (
            f"All {(sizes == sizes.max()).sum():,} games with {sizes.max()!s} rows have several winners. "
            "If you joined files that each number their games from the start, renumber the games."
        )
    return ""


def checked_frame(frame: Frame) -> pl.DataFrame:
    """The columns `game` and `deal` numbered from 0, `bot` as text and `win` as a float."""
    if isinstance(frame, _ArrowStream):
        frame = _converted(frame)
    if not isinstance(frame, pl.DataFrame | pl.LazyFrame):
        raise InvalidOptionError(
            f"Cannot rate a {type(frame).__module__}.{type(frame).__name__}: pass a polars DataFrame or "
            "LazyFrame such as run.games(), a pandas DataFrame, or an Arrow table."
        )
    schema = frame.collect_schema()
    if missing := [name for name in ("game", "bot", "win") if name not in schema]:
        raise InvalidOptionError(
            f"The frame has no column {' or '.join(map(repr, missing))}: "
            "it needs 'game', 'bot' and 'win', with a row for each game and seat."
        )
    seats = frame.lazy().select(name for name in ("game", "bot", "win", "deal") if name in schema).collect()
    if seats.is_empty():
        return pl.DataFrame(schema={"game": pl.Int64, "deal": pl.Int64, "bot": pl.String, "win": pl.Float64})
    for column in seats.iter_columns():
        if nulls := column.null_count() + (column.is_nan().sum() if column.dtype.is_float() else 0):
            raise InvalidOptionError(
                f"Column {column.name!r} is null or NaN in {nulls:,} of {len(column):,} rows: "
                "fill those rows, or drop their games."
            )
    seats = pl.DataFrame(
        {
            "game": _numbered(seats["game"]),
            "deal": _numbered(seats["deal" if "deal" in schema else "game"]),
            "bot": _names(seats["bot"]),
            "win": _shares(seats["win"]),
            "id": seats["game"],
        }
    )
    if "deal" in schema:
        torn = seats.filter(pl.col("deal") != pl.col("deal").first().over("game"))
        if len(torn):
            raise InvalidOptionError(
                f"Game {torn['id'].to_list()[0]!r} is in more than one deal: give each game an id of its own."
            )
    return seats.drop("id")


def _converted(frame: _ArrowStream) -> pl.DataFrame:
    try:
        return pl.DataFrame(frame)
    except (TypeError, ValueError, pl.exceptions.PolarsError) as error:
        fix = "Pass only the columns 'game', 'bot', 'win' and 'deal', each of one type."
        raise InvalidOptionError(f"Cannot read the frame: {error}. {fix}") from None


def _numbered(ids: pl.Series) -> pl.Series:
    if ids.dtype == pl.Object:
        raise InvalidOptionError(f"Column {ids.name!r} holds Python objects: turn them into numbers or text.")
    return ids.rank("dense") - 1


def _names(bots: pl.Series) -> pl.Series:
    if bots.dtype.is_nested() or bots.dtype in (pl.Object, pl.Binary, pl.Duration):
        raise InvalidOptionError(
            f"Column 'bot' is of type {bots.dtype}: give each seat a row, with its bot's name."
        )
    return bots.cast(pl.String)


def _shares(wins: pl.Series) -> pl.Series:
    wanted = "use true or false, or a share of the win from 0 to 1"
    if not (wins.dtype.is_numeric() or wins.dtype == pl.Boolean):
        raise InvalidOptionError(f"Column 'win' is of type {wins.dtype}: {wanted}.")
    shares = wins.cast(pl.Float64)
    if len(outside := shares.filter(~shares.is_between(0, 1))):
        raise InvalidOptionError(f"Column 'win' holds {outside[0]:g}: {wanted}.")
    return shares
