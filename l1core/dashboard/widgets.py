"""Widgets that show state which is kept elsewhere, and report the user's changes to it."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from l1core.dashboard.visit import Visit


def callback(key: str, action: Callable[[], object]) -> Callable[[], None]:
    """Return a widget's callback, which holds on to `action` only while the widget is shown.

    Streamlit keeps every callback until the session ends, and with it any table that it refers to.
    """
    _actions()[-1][key] = action
    return partial(_act, key)


def age_callbacks() -> None:
    """Call this once a page is drawn. The one before may still be on the screen, but no other."""
    st.session_state["actions"] = [*_actions()[-2:], {}]


def _actions() -> list[dict[str, Callable[[], object]]]:
    """By page, with the one being drawn last."""
    pages: list[dict[str, Callable[[], object]]] = st.session_state.setdefault("actions", [{}])
    return pages


def _act(key: str) -> None:
    if action := next((page[key] for page in reversed(_actions()) if key in page), None):
        action()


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

    return {"key": key, "on_change": callback(key, report)}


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
