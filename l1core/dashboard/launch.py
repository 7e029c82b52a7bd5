"""Start the dashboard from an installed package."""

from collections.abc import Sequence
from pathlib import Path

from click import UsageError
from streamlit.web import cli

from l1core.errors import InputError

SCRIPT = Path(__file__).parent / "installed" / "app.py"


def launch(streamlit_arguments: Sequence[str]) -> None:
    """Serve until interrupted. The arguments are `streamlit run`'s, such as --server.port=8600."""
    try:
        cli.main(["run", str(SCRIPT), *streamlit_arguments], "streamlit", standalone_mode=False)
    except UsageError as error:
        raise InputError(f"{error.format_message()} See streamlit run --help.") from error
