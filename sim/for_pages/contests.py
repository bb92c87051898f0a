"""What pages may use of contests, besides the names in `service`."""

from sim.service.contests.entries import zone_for
