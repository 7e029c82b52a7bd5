"""The report: one HTML page that needs no network."""

from collections.abc import Iterator

from l1core import __version__
from l1core.analysis.selection import Selection
from l1core.data.notes import Alert, counted
from l1core.report import captions
from l1core.report.charts.features import feature_chart, stability_chart, weight_chart
from l1core.report.charts.palette import feature_colour
from l1core.report.charts.path import held_out_chart, path_chart
from l1core.report.charts.validation import confusion_chart, predicted_chart, roc_chart
from l1core.report.command import repeat_command
from l1core.report.document import document
from l1core.report.evidence import gather_report_evidence
from l1core.report.facts import bound_facts
from l1core.report.markup import Markup, chart, table, tag
from l1core.report.numbers import fixed, percent
from l1core.report.sentences import headline, methods_paragraph
from l1core.report.tables import effect_lines, list_table, score_table, weight_texts

_MOST_EFFECTS = 12
_MOST_FEATURE_CHARTS = 6
_MOST_SET_ASIDE = 200


def html_report(selection: Selection) -> str:
    """Return the page, computing whatever evidence is not ready."""
    gather_report_evidence(selection)
    sections = {
        "The list": _list,
        "On rows it has not seen": _held_out,
        "The leading features against the target": _features,
        "Other bounds": _bounds,
        "The data": _data,
        "Methods": _methods,
    }
    parts = [tag("header", *_answer(selection))]
    for title, section in sections.items():
        if content := list(section(selection)):
            parts.append(tag("section", tag("h2", title), *content))
    parts.append(tag("footer", f"Made with l1core {__version__}."))
    return document(f"Features that predict {selection.analysis.dataset.target.name}", parts)


def _caption(*texts: str) -> Markup:
    return tag("p", " ".join(texts), look="caption")


def _answer(selection: Selection) -> Iterator[Markup]:
    yield tag("p", "l1core report", look="kicker")
    yield tag("h1", headline(selection))
    yield tag("p", captions.data_line(selection), look="lead")
    name, count = selection.score_name, len(selection.features)
    stable = int((selection.stability.table["verdict"] == "stable").sum())
    everything = selection.analysis.baselines["all features"].score
    spread = selection.validation.measures["spread"].iloc[0]
    figures = [
        ("Features", f"{count:,}", f"of {counted(selection.analysis.n_candidates, 'candidate')}"),
        (f"Held-out {name}", fixed(selection.score), f"± {fixed(spread)} over folds"),
        (f"{name} with all features", fixed(everything), "with a tuned ridge"),
        ("Stable features", f"{stable:,}", f"of the {count:,} listed"),
    ]
    cards = (
        tag("div", tag("span", label), tag("strong", value), tag("span", remark))
        for label, value, remark in figures[: 4 if count else 3]
    )
    yield tag("div", *cards, look="figures")
    yield from (tag("p", note, look="alert") for note in selection.notes if isinstance(note, Alert))


def _list(selection: Selection) -> Iterator[Markup]:
    weights, effects, rows = weight_texts(selection), effect_lines(selection, _MOST_EFFECTS), []
    listing = list_table(selection)
    for row in listing.to_dict("records"):
        name, verdict = row["Feature"], row["Stability"]
        colour = feature_colour(selection.analysis, name)
        either = percent(row["Or a stand-in"]) if row["Stand-ins"] else ""
        stand_ins = [row["Stand-ins"], tag("small", either and f"It or a stand-in: {either}")]
        rows.append(
            [
                tag("b", name, look="feature", style=f"--colour:{colour}"),
                weights[name],
                tag("div", *(tag("div", line) for line in effects[name])),
                tag("span", f"{verdict} {percent(row['Chosen'])}".strip(), look=f"pill {verdict}"),
                tag("div", *stand_ins, look="stand-ins"),
            ]
        )
    if rows:
        effect = captions.effect_heading(selection)
        header = ["Feature", "Weight", effect, "Stability", "Stand-ins (correlation)"]
        shown = len(header) - (not listing["Stand-ins"].any())
        yield table(header[:shown], (row[:shown] for row in rows), right=[1])
        yield _caption(captions.list_caption(selection), captions.often_chosen(selection))
    if selection.features:
        bars = chart("Weights", weight_chart(selection))
        yield tag("div", bars, chart("Stability", stability_chart(selection)), look="pair")


def _held_out(selection: Selection) -> Iterator[Markup]:
    scores = score_table(selection)
    yield table(scores.columns, scores.to_numpy().tolist(), right=range(1, scores.shape[1]))
    yield _caption(captions.score_caption(selection))
    if selection.analysis.dataset.target.classes:
        roc = chart("ROC curve", roc_chart(selection))
        yield tag("div", roc, chart("Confusion matrix", confusion_chart(selection)), look="pair")
        yield _caption(captions.threshold_caption(selection))
    else:
        yield chart("Predicted against actual", predicted_chart(selection))


def _features(selection: Selection) -> Iterator[Markup]:
    if names := selection.features[:_MOST_FEATURE_CHARTS]:
        yield tag("div", *(chart(n, feature_chart(selection, n)) for n in names), look="pair")


def _bounds(selection: Selection) -> Iterator[Markup]:
    facts = bound_facts(selection).items()
    yield tag(
        "dl", *(part for label, fact in facts for part in (tag("dt", label), tag("dd", fact)))
    )
    yield chart("Weights as the bound grows", path_chart(selection))
    yield chart(f"Held-out {selection.score_name} as the list grows", held_out_chart(selection))


def _data(selection: Selection) -> Iterator[Markup]:
    notes = (tag("li", note) for note in selection.notes if not isinstance(note, Alert))
    yield tag("ul", *notes)
    if set_aside := list(selection.set_aside.items()):
        yield table(["Set aside", "Why"], set_aside[:_MOST_SET_ASIDE])
        if (more := len(set_aside) - _MOST_SET_ASIDE) > 0:
            yield _caption(f"And {more:,} more, which l1core select --json lists.")


def _methods(selection: Selection) -> Iterator[Markup]:
    yield tag("p", methods_paragraph(selection), look="methods")
    yield tag("h3", "To repeat this result")
    yield tag("pre", repeat_command(selection))
    digest = selection.analysis.table.digest
    yield _caption(f"Run it in the folder that holds the data, whose digest is {digest}.")
