"""What a user can ask of a diagnosis."""

from sim.tournament.trials.request import TrialRequest


class DiagnosisRequest(TrialRequest):
    """A diagnosis finds the kinds of decision that cost a bot most."""
