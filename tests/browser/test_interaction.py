import pytest
from playwright.sync_api import expect

from l1core.report.charts import path
from tests.dashboard import tables

TABS = ["Selection", "Training", "Compare bounds", "Validation", "Data", "Export"]

_CUT_OFF = """() => [...document.querySelectorAll(
        '[data-testid=stMain], [data-testid=stSidebarContent], [data-testid=stTable] div, h3')]
    .filter(element => element.clientWidth && element.scrollWidth > element.clientWidth + 1)
    .concat([...document.querySelectorAll('.ytick text, .annotation-text')].filter(text => {
        const inner = text.getBoundingClientRect();
        const outer = text.closest('svg').getBoundingClientRect();
        return inner.left < outer.left - 1 || inner.right > outer.right + 1;
    }))
    .map(element => element.textContent.slice(0, 80))"""


def test_a_click_on_the_path_moves_the_bound_each_time(visitor):
    visitor.open("Compare bounds")
    end = (1 + path._LEAD) * float(visitor.page.get_by_role("slider").get_attribute("max"))
    for share in (0.6, 0.2, 0.6):
        before = visitor.metric("Bound").inner_text()
        plot = visitor.chart("Weights against the bound").locator(".nsewdrag")
        box = plot.bounding_box()
        plot.click(position={"x": share * box["width"], "y": 40}, force=True)
        expect(visitor.metric("Bound")).not_to_have_text(before)
        visitor.settle()
        assert float(visitor.field("Exact L1 bound").input_value()) == pytest.approx(
            share * end, rel=0.06
        )


def test_quick_moves_of_the_slider_end_where_the_slider_does(visitor):
    slider = visitor.page.get_by_role("slider")
    start, step = float(slider.input_value()), float(slider.get_attribute("step"))
    slider.focus()
    for _ in range(12):
        visitor.page.keyboard.press("ArrowRight", delay=120)
    expect(visitor.metric("Bound")).to_have_text(f"{start + 12 * step:g}")
    visitor.settle()
    expect(visitor.field("Exact L1 bound")).to_have_value(f"{start + 12 * step:g}")
    visitor.press("Use recommended")
    expect(visitor.metric("Bound")).to_have_text(f"{start:g}")


def test_a_role_is_changed_in_the_table_of_roles(visitor):
    visitor.open("Data")
    grid = visitor.page.get_by_test_id("stDataFrame").last
    grid.scroll_into_view_if_needed()
    grid.locator(".dvn-scroller").click(position={"x": 20, "y": 48})
    expect(grid.locator("[aria-selected=true]")).to_have_text("mean radius")
    visitor.page.keyboard.press("ArrowRight")
    expect(grid.locator("[aria-selected=true]")).to_have_text("feature")
    visitor.page.keyboard.press("Enter")
    visitor.page.get_by_role("option", name="kept").click()
    visitor.sees("together with mean radius")


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (820, "dark")])
def test_hostile_and_long_names_stay_text_and_nothing_is_cut_off(arrive, width, scheme):
    visitor = arrive(width=width, color_scheme=scheme)
    names = [*tables.HOSTILE, "_a_ :smile: `b` www.a.example :red[c]"]
    visitor.upload("![x](y).csv", tables.csv(tables.driven_by(names, columns=10)))
    visitor.sees("predict outcome")
    assert sorted(visitor.column("Feature")) == sorted(names)
    labels = visitor.chart("The weight of each").locator(".ytick").all_text_contents()
    assert set(tables.HOSTILE) <= set(labels)
    for tab in TABS:
        visitor.open(tab)
        assert not visitor.main.locator("a[href], img, .katex, em").count()
        assert visitor.page.evaluate(_CUT_OFF) == []


def test_switching_data_target_and_task_without_a_pause_ends_on_the_last_choice(visitor):
    for example in ("wide", "wine", "diabetes"):
        visitor.choose("Example", example)
    visitor.upload("first.csv", tables.csv(tables.driven_by(["first"], columns=500)))
    expect(visitor.main).to_contain_text("first.csv")
    visitor.upload("second.csv", tables.csv(tables.species()))
    expect(visitor.main).to_contain_text("kind: 3 classes")
    visitor.press("Train")
    visitor.choose("Task", "Two classes")
    expect(visitor.main).to_contain_text("(positive)")
    visitor.choose("Positive class", "elm")
    visitor.sees("predicts? elm")
    assert visitor.column("Feature")[0] == "x3"
    visitor.choose("Target", "x0")
    visitor.sees("press Train")
    assert not visitor.page.get_by_test_id("stTable").count()
