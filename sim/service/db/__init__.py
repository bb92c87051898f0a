"""Private: the service's database, and all of its SQL.

A query that takes a `Store` is a transaction of its own. One that takes `Records` is part of the caller's.
"""
