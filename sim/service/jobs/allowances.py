"""Limits the jobs that authors start themselves: one of a kind at a time, and so many a day."""

import math
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from pydantic import BaseModel

from sim.phrases import counted
from sim.service.access import OverLimitError, Viewer
from sim.service.db import allowances, jobs
from sim.service.db.database import Records, reading, writing
from sim.service.db.jobs import Priority
from sim.store import Store

_DAY = timedelta(days=1)


class Allowance(NamedTuple):
    kind: str
    plural: str
    a_day: int  # for each author, in any 24 hours
    command: str  # that does the same on the author's own machine

    def enqueue(self, store: Store, viewer: Viewer, title: str, spec: BaseModel) -> int:
        """The job's number; a second click gives the same. The organiser has no limit."""
        author, stored = "" if viewer.is_organiser else viewer.name, spec.model_dump(mode="json")
        with writing(store) as records:
            unfinished = allowances.unfinished_of(records, self.kind, author)
            for number, earlier in unfinished.items():
                if earlier == stored:
                    return number
            if author:
                self._check(records, author, has_unfinished=bool(unfinished))
            return jobs.enqueue(records, self.kind, title, stored, Priority.LAUNCHED, author=author)

    def left_to(self, store: Store, author: str) -> int:
        with reading(store) as records:
            used = allowances.times_of(records, self.kind, author, datetime.now(UTC) - _DAY)
        return max(0, self.a_day - len(used))

    def _check(self, records: Records, author: str, has_unfinished: bool) -> None:
        if has_unfinished:
            raise OverLimitError(
                f"You may have one {self.kind} at a time. Try again when your last one has ended."
            )
        now = datetime.now(UTC)
        if len(times := allowances.times_of(records, self.kind, author, now - _DAY)) >= self.a_day:
            hours = math.ceil((times[-self.a_day] + _DAY - now) / timedelta(hours=1))
            raise OverLimitError(
                f"You have used your {self.a_day} {self.plural} of the last 24 hours. "
                f"Try again in {counted(hours, 'hour')}, or use `{self.command}` on your own machine."
            )
