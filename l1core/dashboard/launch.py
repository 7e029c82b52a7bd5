"""Start the dashboard from an installed package."""

from collections.abc import Sequence
from pathlib import Path

from streamlit.web import cli

SCRIPT = Path(__file__).parent / "installed" / "app.py"


def launch(streamlit_arguments: Sequence[str]) -> None:
    """Serve until interrupted. The arguments are `streamlit run`'s, such as --server.port=8600."""
    cli.main(["run", str(SCRIPT), *streamlit_arguments], prog_name="streamlit")
