"""An override for each guess that reading a file makes."""

from functools import partial
from typing import Any

import streamlit as st

from l1core.dashboard.results import Results
from l1core.dashboard.widgets import choice, linked
from l1core.data.options import SEPARATORS, ReadOptions

_GUESS = "guess"
_ENCODINGS = "utf-8 utf-16 cp1252 cp1250 cp1251 gb18030 big5 shift_jis euc_kr mac_roman"
_MENUS: dict[str, tuple[str, dict[Any, str]]] = {
    "encoding": ("Encoding", {name: name for name in _ENCODINGS.split()}),
    "separator": ("Separator", {mark: name for name, mark in SEPARATORS.items()}),
    "decimal": ("Decimal mark", {".": "point", ",": "comma"}),
    "header": ("First line", {True: "column names", False: "data"}),
}
_COUNTS = {"skip_rows": "Lines to skip above", "skip_footer": "Rows to skip below"}


def show_reading_options(results: Results) -> None:
    visit, table = results.visit, results.table
    given, used = visit.options, table.guessed if table else ReadOptions()
    menus = dict(_MENUS)
    if sheets := (table.sheets if table else tuple(filter(None, [given.sheet]))):
        menus = {"sheet": ("Sheet", {name: name for name in sheets})} | menus

    def override(name: str, value: Any) -> None:
        visit.read_with(**{name: None if value in (_GUESS, "") else value})

    is_unread = table is None and bool(results.refusals)
    with (
        st.expander("Change how the file is read", expanded=is_unread or given != ReadOptions()),
        st.grid(4, min_column_width=170),
    ):
        for name, (label, wording) in menus.items():
            value, guess = getattr(given, name), getattr(used, name)
            guessed = (
                f": {wording.get(guess, guess)}" if value is None and guess is not None else ""
            )
            options = {_GUESS: f"Guess{guessed}"} | wording
            options |= {} if value is None or value in options else {value: str(value)}
            is_open = name in ("encoding", "separator")
            shown = _GUESS if value is None else value
            choice(label, options, shown, partial(override, name), accept_new_options=is_open)
        for name, label in _COUNTS.items():
            value, link = getattr(given, name), partial(override, name)
            placeholder = f"Guess: {getattr(used, name) or 0}"
            st.number_input(
                label, 0, value=value, placeholder=placeholder, **linked(name, value, link)
            )
        if given.transpose:
            value, link = given.feature_names or "", partial(override, "feature_names")
            st.text_input(
                "Column of feature names",
                value,
                placeholder=f"Guess: {used.feature_names or 'row names'}",
                **linked("feature_names", value, link),
            )
