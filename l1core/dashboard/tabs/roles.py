"""The table of roles, in which the user can overrule what was decided about any column."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from l1core.analysis.settings import Settings
from l1core.dashboard.column_choices import (
    USES,
    edit_column,
    offered_columns,
    role_table,
    undone,
    with_use,
)
from l1core.dashboard.elements import ROW_HEIGHT, pending, plain, section
from l1core.dashboard.results import Results
from l1core.dashboard.visit import Visit
from l1core.dashboard.widgets import callback, choice, fresh_key, linked
from l1core.data.dataset import Dataset
from l1core.data.notes import listed
from l1core.data.numerals import spell
from l1core.data.table import Table

MOST_ROWS = 2_000
_MOST_CHIPS = 100
_COLUMNS = {
    "Column": st.column_config.TextColumn(width=170),
    "Role": st.column_config.SelectboxColumn(
        options=[*USES, "target", "copy"],
        required=True,
        width=100,
        help="A feature may be selected. A kept column is always in the model, and spends none "
        "of the bound. A group names the subject of repeated measures.",
    ),
    "Category": st.column_config.CheckboxColumn(width=80, help="Treat its numbers as labels."),
    "Log scale": st.column_config.CheckboxColumn(width=80),
    "Why": st.column_config.TextColumn(width=400),
}


def show_roles(results: Results, table: Table, settings: Settings) -> None:
    visit, dataset = results.visit, results.dataset
    caption = "Double-click a role to change it. The results follow."
    with st.card("The columns", caption=caption):
        with section(bool(dataset and dataset.skewed)):
            if dataset and dataset.skewed:
                _offer_logs(visit, settings, dataset)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            search = st.text_input("Find columns", type="search", placeholder="Part of a name")
            role = st.selectbox("With the role", ["any", *USES, "copy"], width=160)
            st.button(
                "Undo my changes",
                on_click=partial(visit.change, **undone()),
                icon=":material/undo:",
                disabled=all(getattr(settings, name) == value for name, value in undone().items()),
            )
        with st.container():
            if dataset:
                _editor(visit, dataset, role_table(dataset, settings, search, role))
            else:
                pending("The table of roles")
        with st.grid(2, min_column_width=280):
            _by_name(visit, table, settings, dataset)
            _missing_values(visit, settings, dataset)


def _offer_logs(visit: Visit, settings: Settings, dataset: Dataset) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        text = f"Strongly skewed: {listed(dataset.skewed, 4)}. A log scale often predicts better."
        st.container().markdown(plain(text))
        logged = (*settings.log, *dataset.skewed)
        st.button("Use a log scale", on_click=partial(visit.change, log=logged))


def _editor(visit: Visit, dataset: Dataset, matching: pd.DataFrame) -> None:
    shown = matching.head(MOST_ROWS)

    def news(state: Any) -> list[tuple[int, str, Any]]:
        """The edits that the table does not reflect."""
        edits: list[tuple[int, str, Any]] = [
            (int(row), field, value)
            for row, cells in state["edited_rows"].items()
            for field, value in cells.items()
        ]
        return [
            (row, field, new)
            for row, field, new in edits
            if row >= len(shown) or shown[field].iloc[row] != new
        ]

    def apply() -> None:
        for row, field, value in news(st.session_state.get(key, {"edited_rows": {}})):
            edit_column(visit, dataset, shown["Column"].iloc[row], field, value)

    key = fresh_key(f"roles {hash(tuple(shown['Column']))}", lambda state: bool(news(state)))
    st.data_editor(
        shown,
        height=int((min(len(shown), 10) + 1.4) * ROW_HEIGHT),
        row_height=ROW_HEIGHT,
        hide_index=True,
        column_config=_COLUMNS,
        disabled=["Column", "Why"],
        key=key,
        on_change=callback(key, apply),
        alt="Each column's role, and the reason",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        rest = " Search to find the others." if len(shown) < len(matching) else ""
        st.caption(f"Showing {len(shown):,} of {len(dataset.roles):,} columns.{rest}")
        if 0 < len(matching) < len(dataset.roles):
            names = matching["Column"][matching["Role"] != "target"].tolist()
            for label, use in (("Exclude these", "set aside"), ("Use these", "feature")):
                st.button(
                    label, on_click=callback(label, partial(with_use, visit, dataset, names, use))
                )


def _by_name(visit: Visit, table: Table, settings: Settings, dataset: Dataset | None) -> None:
    """These need no dataset, so they can undo a choice that was refused."""
    names = [name for name in offered_columns(table, settings.columns) if name != settings.target]

    def assign(field: str, use: str, chosen: list[str]) -> None:
        visit.change(**{field: [name for name in getattr(visit.settings, field) if name in chosen]})
        with_use(visit, dataset, chosen, use)

    for label, field, use, why in (
        ("Exclude", "exclude", "set aside", "Such as what is only known after the outcome."),
        ("Keep in the model", "keep", "kept", "Such as age or batch, to adjust for them."),
    ):
        chosen = list(getattr(settings, field))
        if len(chosen) > _MOST_CHIPS:
            st.caption(f"{label}: {len(chosen):,} columns. Change them in the table above.")
            continue
        link = linked(field, chosen, partial(assign, field, use))
        st.multiselect(label, names, chosen, help=why, placeholder="None", select_all=False, **link)
    found = dataset.group_column if dataset and settings.groups == "auto" else None
    # No column has an empty name.
    groups = {"auto": f"Guess: {found or 'none'}", "": "None"} | {name: name for name in names}
    choice(
        "Group column",
        groups,
        settings.groups or "",
        lambda name: (
            with_use(visit, dataset, [name], "group")
            if name in names
            else visit.change(groups=name or None)
        ),
        help="It names a subject with several rows. They are then held out together.",
    )


def _missing_values(visit: Visit, settings: Settings, dataset: Dataset | None) -> None:
    found = [spell(code) for code in dataset.missing_codes] if dataset else []
    chosen = list(dict.fromkeys([*found, *settings.missing]))

    def change(values: list[str]) -> None:
        real = {*settings.not_missing, *found} - set(values)
        own = [value for value in values if value not in (*found, *settings.not_missing)]
        visit.change(missing=own, not_missing=sorted(real))

    st.multiselect(
        "Values that mean missing",
        [*chosen, *settings.not_missing],
        chosen,
        help="Type 999 for every column, or NAME=999 for one. Remove a code that is a real number.",
        placeholder="Type a value",
        accept_new_options=True,
        select_all=False,
        **linked("missing", chosen, change),
    )
