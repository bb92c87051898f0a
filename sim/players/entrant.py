"""What is known of a bot once its file has been imported, or why the import failed."""

from dataclasses import dataclass

from sim.declare import Form


@dataclass(frozen=True)
class Entrant:
    """One bot of a bundle. `function` is the name under which the bundle's entry file holds it."""

    name: str
    game: str
    form: Form
    description: str
    content_hash: str
    function: str
    builtin: bool = False


@dataclass(frozen=True)
class LoadFailure:
    message: str  # one line: file, line and cause
    traceback: str = ""  # the author's own frames only
    output: str = ""  # what the bot printed
