"""What is known of a bot once its file has been imported, or why the import failed."""

from dataclasses import dataclass, field

from sim.declare import Form
from sim.parameters import Parameters

REFUSALS_HEADING = "What cannot be compiled:"  # begins a traceback that is a list of such lines


@dataclass(frozen=True)
class BotFunction:
    """One bot of a bundle. `function` is the name under which the bundle's entry file holds it."""

    name: str
    game: str
    form: Form
    description: str
    content_hash: str
    function: str
    builtin: bool = False
    parameters: Parameters = field(default_factory=dict, compare=False)  # known only just after the import


@dataclass(frozen=True)
class LoadFailure:
    message: str  # one line: file, line and cause
    traceback: str = ""  # the author's own frames only
    output: str = ""  # what the bot printed

    @property
    def refusals(self) -> str:
        """The lines that cannot be compiled, if there are several. The message is of no use without them."""
        return self.traceback if self.traceback.startswith(REFUSALS_HEADING) else ""
