"""The rows of `jobs` that count against an author's allowance for one kind of job."""

import json
from datetime import datetime
from typing import Any

from sim.service.db.database import Records, stamp


def unfinished_of(records: Records, kind: str, author: str) -> dict[int, Any]:
    """Each job's spec, by its number."""
    query = "SELECT id, spec FROM jobs WHERE state IN ('queued', 'running') AND kind = ? AND author = ?"
    return {number: json.loads(spec) for number, spec in records.execute(query, (kind, author))}


def times_of(records: Records, kind: str, author: str, since: datetime) -> list[datetime]:
    """Oldest first. One that failed is the service's fault, and is left out."""
    query = (
        "SELECT created FROM jobs "
        "WHERE kind = ? AND author = ? AND state != 'failed' AND created > ? ORDER BY created"
    )
    return [datetime.fromisoformat(time) for (time,) in records.execute(query, (kind, author, stamp(since)))]
