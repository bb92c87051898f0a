"""All that Alea takes from outside Streamlit's public interface. pyproject.toml pins the version to match."""

from pathlib import Path
from typing import Any

from streamlit import config, file_util, net_util
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.web.server.starlette.starlette_routes import BASE_ROUTE_UPLOAD_FILE, ROUTE_METRICS

METRICS_PATH, UPLOAD_PATH = f"/{ROUTE_METRICS}", f"/{BASE_ROUTE_UPLOAD_FILE}/"
INDEX_FILE = Path(file_util.get_static_dir(), "index.html")


def configure(options: dict[str, Any]) -> None:
    """Use these options and no others, and never contact another host."""
    # A `.streamlit` folder, here or at home, is for the user's own apps. No option turns it off.
    config.get_config_files = lambda file_name: []
    # Streamlit would ask outside hosts for this machine's addresses, to compare an Origin with them.
    net_util.get_internal_ip = net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    # It would tell any browser the remote, the branch and the untracked files of the clone.
    AppSession._handle_git_information_request = lambda self: None  # type: ignore[method-assign]
    config.get_config_options(force_reparse=True, options_from_flags=options)


def forget_upload(path: str) -> None:
    """Frees the file that was sent to this path, if it is still kept."""
    session, _, file = path.removeprefix(UPLOAD_PATH).partition("/")
    Runtime.instance().uploaded_file_mgr.remove_file(session, file)  # type: ignore[attr-defined]


def is_drawing_a_page() -> bool:
    return get_script_run_ctx(suppress_warning=True) is not None


def went_back_or_forward() -> bool:
    """Whether the page is being drawn because the reader moved through the browser's history."""
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation
