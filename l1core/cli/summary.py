"""A result as a terminal shows it."""

from collections.abc import Iterator

from l1core.analysis.selection import Selection
from l1core.cli.layout import Cell, paragraph, table
from l1core.cli.terminal import BOLD, DIM, GREEN, YELLOW, Terminal
from l1core.report import captions
from l1core.report.facts import bound_facts
from l1core.report.numbers import percent
from l1core.report.sentences import headline
from l1core.report.tables import effect_lines, list_table, score_table, weight_texts

_VERDICT_STYLES = {"stable": GREEN, "fragile": YELLOW, "kept": DIM}
_ANY_CHOSEN = "'Any chosen' is how often half-samples choose the feature or a stand-in."
_MOST_EFFECTS = 5
_MOST_CLASSES_COUNTED = 6


def summary_lines(selection: Selection, terminal: Terminal) -> Iterator[str]:
    """Yield the answer, then the list, its stand-ins, its held-out results and its bound."""
    yield from paragraph(terminal, headline(selection), BOLD)
    yield from paragraph(terminal, captions.data_line(selection), DIM)
    for section in (_list, _stand_ins, _held_out, _calls, _bound):
        if lines := list(section(selection, terminal)):
            yield from ["", *lines]


def _caption(terminal: Terminal, text: str) -> list[str]:
    return table(terminal, [[Cell([text], DIM)]]) if text else []


def _list(selection: Selection, terminal: Terminal) -> Iterator[str]:
    weights, effects, rows = weight_texts(selection), effect_lines(selection, _MOST_EFFECTS), []
    for row in list_table(selection).to_dict("records"):
        name, verdict = row["Feature"], row["Stability"]
        stability = verdict if verdict == "kept" else f"{verdict:7} {row['Chosen']:4.0%}"
        marked = Cell([stability], _VERDICT_STYLES[verdict])
        rows.append([name, weights[name], Cell(effects[name]), marked])
    if rows:
        header = ["Feature", "Weight", captions.effect_heading(selection), "Stability"]
        yield from table(terminal, rows, header, right=[1])
        yield from _caption(terminal, captions.list_caption(selection))
        yield from _caption(terminal, captions.often_chosen(selection))


def _stand_ins(selection: Selection, terminal: Terminal) -> Iterator[str]:
    rows = [
        [row["Feature"], percent(row["Or a stand-in"]), row["Stand-ins"]]
        for row in list_table(selection).to_dict("records")
        if row["Stand-ins"]
    ]
    if rows:
        header = ["Feature", "Any chosen", "Stand-ins (correlation)"]
        yield from table(terminal, rows, header, right=[1])
        yield from _caption(terminal, _ANY_CHOSEN)


def _held_out(selection: Selection, terminal: Terminal) -> Iterator[str]:
    scores = score_table(selection)
    header = ["Held-out results", *scores.columns[1:]]
    yield from table(terminal, scores.to_numpy().tolist(), header, right=range(1, len(header)))
    yield from _caption(terminal, captions.score_caption(selection))


def _calls(selection: Selection, terminal: Terminal) -> Iterator[str]:
    if not 0 < len(selection.analysis.dataset.target.classes) <= _MOST_CLASSES_COUNTED:
        return
    confusion = selection.validation.confusion()
    rows = [
        [str(actual), *(f"{count:,}" for count in counts), f"{found:.0%}"]
        for (actual, *counts), found in zip(
            confusion.itertuples(), selection.validation.recall(), strict=True
        )
    ]
    header = ["Actual", *(f"Called {label}" for label in confusion.columns), "Found"]
    yield from table(terminal, rows, header, right=range(1, len(header)))
    yield from _caption(terminal, captions.threshold_caption(selection))


def _bound(selection: Selection, terminal: Terminal) -> Iterator[str]:
    (name, value), *others = bound_facts(selection).items()
    yield from table(terminal, others, [name, value])
