"""All that Alea takes from outside Streamlit's public interface. pyproject.toml pins the version to match."""

from typing import Any

from streamlit import config, net_util
from streamlit.runtime.scriptrunner import get_script_run_ctx


def configure(options: dict[str, Any]) -> None:
    """Use these options and no others, and never contact another host."""
    # A `.streamlit` folder, here or at home, is for the user's own apps. No option turns it off.
    config.get_config_files = lambda file_name: []
    # Streamlit would ask outside hosts for this machine's addresses, to compare an Origin with them.
    net_util.get_internal_ip = net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    config.get_config_options(force_reparse=True, options_from_flags=options)


def is_drawing_a_page() -> bool:
    return get_script_run_ctx(suppress_warning=True) is not None


def went_back_or_forward() -> bool:
    """Whether the page is being drawn because the reader moved through the browser's history."""
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation
