"""The ways in which the page uses Streamlit's elements, where they need care."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from l1core.dashboard.visit import Visit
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


def fresh_key(name: str, is_stale: Callable[[Any], bool]) -> str:
    """Return a widget's key: a new one, if its state is no longer what it should show.

    Writing to the state instead would race with the browser, which may send the old value back,
    and that would pass for the user's own change.
    """
    versions: dict[str, int] = st.session_state.setdefault("versions", {})
    key = f"{name}-{versions.setdefault(name, 0)}"
    if key in st.session_state and is_stale(st.session_state[key]):
        versions[name] += 1
    return f"{name}-{versions[name]}"


def when_changed(key: str, shown: object, change: Callable[[Any], object]) -> dict[str, Any]:
    """The arguments with which a widget, now showing `shown`, reports the user's changes only.

    Streamlit also calls back when the browser repeats the value of a widget that has just left.
    """

    def report() -> None:
        nonlocal shown
        if (value := st.session_state.get(key, shown)) != shown:
            shown = value
            change(value)

    return {"key": key, "on_change": report}


def linked(name: str, value: object, change: Callable[[Any], object]) -> dict[str, Any]:
    """The arguments that tie a widget, whose default is `value`, to state kept elsewhere."""
    return when_changed(fresh_key(name, lambda shown: shown != value), value, change)


def choice(
    label: str,
    options: Sequence[Any] | Mapping[Any, str],
    value: Any,
    change: Callable[[Any], object],
    **more: Any,
) -> None:
    """A linked select box. A mapping gives each option's wording."""
    values, name = list(options), label
    wording: Callable[[Any], str] = str
    if isinstance(options, Mapping):
        # The browser answers with the wording, so other wording needs another widget.
        wording, name = (
            lambda value: options.get(value, value),
            f"{label} {hash(tuple(options.values()))}",
        )

    def choose(chosen: Any) -> None:
        if chosen in values or (chosen is not None and more.get("accept_new_options")):
            change(chosen)

    index = values.index(value) if value in values else None
    link = linked(name, None if index is None else value, choose)
    st.selectbox(label, values, index, wording, **link, **more)


def numbers(
    visit: Visit,
    label: str,
    values: Sequence[float],
    offered: Iterable[float],
    change: Callable[[tuple[float, ...]], object],
    **more: Any,
) -> None:
    """A linked choice of several positive numbers, picked or typed."""

    def parse(texts: list[str]) -> None:
        try:
            parsed = sorted({float(text.replace(",", ".")) for text in texts})
        except ValueError:
            parsed = [math.nan]
        if all(0 < number < math.inf for number in parsed):
            change(tuple(parsed))
        else:
            visit.refusal = f"“{label}” takes numbers above 0, such as 2.5."

    shown = [f"{value:.12g}" for value in values]
    options = [f"{value:.12g}" for value in sorted({*values, *offered})]
    more |= {"accept_new_options": True, "select_all": False, "placeholder": "Pick or type"}
    st.multiselect(label, options, shown, **linked(label, shown, parse), **more)


def chart(figure: go.Figure, alt: str, **more: Any) -> None:
    st.plotly_chart(figure, config=CONFIG, alt=alt, **more)


def text_table(cells: pd.DataFrame, alt: str, most_rows: int = 12) -> None:
    """Show a few rows of Markdown. Unlike a grid's, long cells wrap."""
    st.table(cells, border="horizontal", height=_height(cells, most_rows), hide_index=True, alt=alt)


def data_grid(frame: pd.DataFrame, alt: str, most_rows: int = 12, **more: Any) -> None:
    """Show any values as they are, scrolling beyond `most_rows`."""
    # A column of mixed types would not reach the browser.
    frame = frame.astype({name: "str" for name, dtype in frame.dtypes.items() if dtype == "object"})
    more |= {"height": _height(frame, most_rows), "row_height": ROW_HEIGHT, "placeholder": ""}
    st.dataframe(frame, hide_index=True, alt=alt, **more)


def _height(frame: pd.DataFrame, most_rows: int) -> int | Literal["content"]:
    return "content" if len(frame) <= most_rows else int((most_rows + 1.5) * ROW_HEIGHT)


def pending(what: str) -> None:
    """Hold the place of something that is not yet computed."""
    st.caption(f":material/hourglass_empty: {what} will appear here.")
