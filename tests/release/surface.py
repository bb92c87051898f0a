"""The public surface of the installed Alea, as facts by name, in parts that are tested one by one."""

from tests.release.command_line import commands_of
from tests.release.outputs import outputs
from tests.release.python_names import python_names
from tests.release.service import routes
from tests.release.variables import variables

# Each is given an empty folder.
PARTS = {
    "commands": lambda _: commands_of(),
    "python": lambda _: python_names(),
    "outputs": outputs,
    "routes": routes,
    "variables": variables,
}
