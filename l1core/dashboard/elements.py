"""Text, tables and charts on the page, where Streamlit's own need care."""

import re
from collections.abc import Iterable
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from l1core.report.charts.canvas import CONFIG

ROW_HEIGHT = 32

_MARKUP = re.compile(r"[\\`*~$<>\[\]|#&@]|(?<![^\W_])_|_(?![^\W_])|:\S|www\.|--", re.IGNORECASE)
_LIST_MARK = re.compile(r"[-+]|\d+[.)]")


def plain(text: object) -> str:
    """Return Markdown that shows as this text. Backslashes would not stop links; code spans do.

    >>> plain("gene_7 and a*b*c")
    'gene_7 and ` a*b*c `'
    """
    words = str(text).split()
    for place, word in enumerate(words):
        if _MARKUP.search(word) or (place == 0 and _LIST_MARK.fullmatch(word)):
            fence = "`" * (1 + max(map(len, re.findall("`+", word)), default=0))
            words[place] = f"{fence} {word} {fence}"
    return " ".join(words)


def bullets(lines: Iterable[object]) -> str:
    """Return Markdown for some lines of plain text: a list, if there are several."""
    items = [plain(line) for line in lines]
    return items[0] if len(items) == 1 else "\n".join(f"- {item}" for item in items)


def section(is_shown: bool) -> DeltaGenerator:
    """A place for something that comes and goes. When it goes, it does so at once.

    Streamlit would leave the last run's content there until this run ends.
    """
    return st.container() if is_shown else st.empty()


def chart(figure: go.Figure, alt: str, **more: Any) -> None:
    st.plotly_chart(figure, config=CONFIG, alt=alt, **more)


def text_table(cells: pd.DataFrame, alt: str) -> None:
    """Show a few rows of Markdown. Unlike a grid's, long cells wrap."""
    st.table(cells, border="horizontal", hide_index=True, alt=alt)


def data_grid(frame: pd.DataFrame, alt: str, most_rows: int = 12, **more: Any) -> None:
    """Show any values as they are, scrolling beyond `most_rows`."""
    # A column of mixed types would not reach the browser.
    frame = frame.astype({name: "str" for name, dtype in frame.dtypes.items() if dtype == "object"})
    height = "content" if len(frame) <= most_rows else int((most_rows + 1.5) * ROW_HEIGHT)
    more |= {"height": height, "row_height": ROW_HEIGHT, "placeholder": ""}
    st.dataframe(frame, hide_index=True, alt=alt, **more)


def pending(what: str) -> None:
    """Hold the place of something that is not yet computed."""
    st.caption(f":material/hourglass_empty: {what} will appear here.")
