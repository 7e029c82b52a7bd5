import functools
import html
import itertools
import json

import numpy as np
import plotly.graph_objects as go
import pytest

from l1core import select_features
from l1core.analysis.training import train, two_feature_picture
from l1core.report.charts import features, path, training, validation
from l1core.report.charts.labels import literal, shortened, wrapped
from l1core.report.charts.target import target_chart
from tests.dashboard import tables


@functools.cache
def selection_of(kind):
    if kind == "hostile":
        frame = tables.driven_by(tables.HOSTILE).rename(columns={"outcome": "<i>y</i>"})
        frame["<i>y</i>"] = frame["<i>y</i>"].map({"yes": "<a href='x'>y</a>", "no": "$n$"})
        return select_features(frame, "<i>y</i>", n_features=7)
    if kind == "wide":
        return select_features(tables.driven_by(["a", "b"], 80, 2_000), "outcome", n_features=40)
    if kind == "empty":
        return select_features(tables.prices(), "price", l1_bound=0)
    frame = getattr(tables, kind)().assign(
        site=list("nsw") * 100 if kind == "customers" else list("nsw") * 80
    )
    return select_features(frame, frame.columns[-2], n_features=2, keep="site")


def all_charts(selection):
    analysis, bound = selection.analysis, selection.l1_bound
    makers = [features.weight_chart, features.stability_chart, path.path_chart, path.held_out_chart]
    if analysis.dataset.target.classes:
        makers += [validation.roc_chart, validation.confusion_chart]
    else:
        makers += [validation.predicted_chart]
    yield from (make(selection) for make in makers)
    yield from (features.feature_chart(selection, name) for name in selection.table["feature"][:7])
    yield from (make(analysis, 2 * bound + 1) for make in (path.count_chart, path.loss_chart))
    yield target_chart(analysis.dataset.target)
    runs = [train(analysis, bound, 0.1, 20), train(analysis, bound / 2, 0.01, 2_000)]
    yield from (training.history_chart(runs, measure) for measure in runs[0].history)
    if picture := two_feature_picture(analysis):
        yield training.diamond_chart(picture)


@pytest.mark.parametrize("kind", ["customers", "prices", "species", "hostile", "wide", "empty"])
def test_every_chart_is_valid_small_and_free_of_users_markup(kind):
    for chart in all_charts(selection_of(kind)):
        text = json.dumps(json.loads(go.Figure(chart.to_dict()).to_json()))
        assert len(text) < 300_000
        assert not any(markup in text for markup in ("<b>x", "<i>", "<a ", "$"))


@pytest.mark.parametrize("name", [*tables.HOSTILE, "%{x}", "a & b"])
def test_a_name_comes_back_from_its_chart_text(name):
    assert html.unescape(literal(name)) == name
    assert html.unescape(wrapped(name).replace("<br>", "")) == name
    assert len(html.unescape(shortened(name))) <= 26


def test_a_feature_has_one_colour_in_every_chart_and_at_every_bound():
    selection = selection_of("hostile")
    colours = dict(
        zip(selection.features, features.weight_chart(selection).data[0].marker.color, strict=True)
    )
    assert len(set(colours.values())) == 7
    assert features.stability_chart(selection).data[0].marker.color[:7] == tuple(colours.values())
    shorter = selection.analysis.select(n_features=3)
    assert list(features.weight_chart(shorter).data[0].marker.color) == [
        colours[name] for name in shorter.features
    ]
    _, *lines, labels, _ = path.path_chart(shorter).data
    by_height = {line.y[-1]: line.line.color for line in lines}
    drawn = {text.strip(): by_height[y] for text, y in zip(labels.text, labels.y, strict=True)}
    assert all(drawn[shortened(name)] == colour for name, colour in colours.items())


def test_the_paths_lines_pass_through_the_listed_weights():
    selection = selection_of("prices")
    lines = path.path_chart(selection).data[:-2]
    heights = [
        np.interp(selection.l1_bound, line.x, line.y) for line in lines if line.line.width > 2
    ]
    assert sorted(heights) == pytest.approx(sorted(selection.table["weight"][:2]), abs=0.01)


def test_the_paths_labels_neither_touch_nor_leave_the_chart():
    chart = path.path_chart(selection_of("wide"))
    low, high = chart.layout.yaxis.range
    heights = sorted(chart.data[-2].y)
    assert len(heights) == path.MOST_LABELS
    assert low - 1e-9 <= heights[0] < heights[-1] <= high + 1e-9
    assert all(upper - lower > (high - low) / 22 for lower, upper in itertools.pairwise(heights))


def test_the_held_out_curve_marks_both_baselines_and_both_lists():
    analysis = selection_of("customers").analysis
    recommended = len(analysis.recommendation.features)
    shapes = path.held_out_chart(analysis.select(n_features=5)).layout.shapes
    marks = {shape.label.text: shape for shape in shapes}
    assert (marks["current"].x0, marks["recommended"].x0) == (5, recommended)
    assert all(marks[name].y0 == each.score for name, each in analysis.baselines.items())


def test_a_categorys_bars_are_its_levels_shares_of_the_positive_class():
    frame = tables.customers()
    shares = (frame["left"] == "yes").groupby(frame["plan"]).mean()
    chart = features.feature_chart(selection_of("customers"), "plan")
    levels = [label.split("<br>")[0] for label in chart.layout.yaxis.ticktext]
    assert list(chart.data[0].x) == pytest.approx(shares[levels].tolist())
