"""Time each action of the dashboard in Chromium, warm: python -m benchmarks.dashboard

An action is timed in the page, from the user's event to the first frame that shows its result
with the script at rest; the first list does not wait for the evidence that follows it.
With L1CORE_DATA set, telco_churn.csv is timed too.
"""

import os
import statistics
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

from tests.browser.driving import Visitor, find_chromium, serving

_WATCH = """([selector, pattern, mustRest]) => {
  let start;
  for (const type of ['keydown', 'click', 'change'])
    document.addEventListener(type, () => { start ??= performance.now(); }, true);
  const shows = () => [...document.querySelectorAll(selector)]
      .some(element => new RegExp(pattern).test(element.textContent));
  const rests = () =>
      document.querySelector('[data-testid=stApp]').dataset.testScriptState === 'notRunning';
  window.timing = new Promise(resolve => {
    const check = () => start && shows() && (!mustRest || rests())
        ? requestAnimationFrame(() => resolve(performance.now() - start))
        : requestAnimationFrame(check);
    check();
  });
}"""
_TAB_MARKS = {
    "Training": "Why weights land on zero",
    "Compare bounds": "Features in the list",
    "Validation": "Half-samples",
    "Data": "Values that mean missing",
    "Export": "Score new rows",
    "Selection": "Size of weight",
}
_METRIC, _PANEL = "[data-testid=stMetricValue]", "[role=tabpanel]"


def timed(visitor, action, selector, pattern, must_rest=True):
    """Return the seconds from the action until an element's text matches."""
    visitor.page.evaluate(_WATCH, [selector, pattern, must_rest])
    action()
    return visitor.page.evaluate("window.timing") / 1000


def time_bounds(visitor, bounds):
    """Return the median time to repaint at a new bound, once its evidence is at hand."""
    times = []
    for bound in bounds:
        field = visitor.field("Exact L1 bound")
        field.fill(str(bound))
        times.append(timed(visitor, partial(field.press, "Enter"), _METRIC, f"^{bound}$"))
        visitor.settle()
    return statistics.median(times[1:])


def time_upload(visitor, name, content):
    """Return the time from upload to the first list, with Train pressed at once if it is needed."""
    upload = partial(visitor.upload, name, content)
    visitor.page.evaluate(
        """() => { const press = () => {
            if (!document.querySelector('h3').textContent.includes('press Train'))
                return requestAnimationFrame(press);
            [...document.querySelectorAll('button')]
                .find(b => b.innerText.trim() === 'Train').click();
        }; press(); }"""
    )
    pattern = f"{name}[^]*Download selected features"
    return timed(visitor, upload, "[data-testid=stMain]", pattern, must_rest=False)


def report(table, action, seconds):
    print(f"{table:16} {action:40} {seconds:6.2f} s", flush=True)


def time_table(visitor, table, bounds):
    visitor.sees("predict")
    report(table, "change the bound", time_bounds(visitor, bounds))
    for tab, mark in _TAB_MARKS.items():
        click = visitor.page.get_by_role("tab", name=tab).click
        report(table, f"open {tab}", timed(visitor, click, _PANEL, mark))
        visitor.settle()
        if tab in ("Training", "Compare bounds", "Validation"):
            report(table, f"change the bound in {tab}", time_bounds(visitor, bounds))


def wide_csv(rows=200, columns=20_000):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.standard_normal((rows, columns)).round(3)).add_prefix("gene_")
    odds = frame.iloc[:, :5].to_numpy() @ [2, -2, 2, -2, 2] + rng.logistic(size=rows)
    return pd.concat([frame, pd.Series(odds > 0, name="responds")], axis=1).to_csv(index=False)


def main():
    files = {"200x20000.csv": wide_csv().encode()}
    if folder := os.environ.get("L1CORE_DATA"):
        files["telco_churn.csv"] = (Path(folder) / "tables" / "telco_churn.csv").read_bytes()
    bounds = [1.1, 0.7, 1.3, 0.9, 1.2, 0.8]
    with serving() as (_, address), sync_playwright() as playwright:
        visitor = Visitor(playwright.chromium.launch(executable_path=find_chromium()), address)
        visitor.sees("predict")
        for tab in _TAB_MARKS:  # The first use of each loads code, in the server and the page.
            visitor.open(tab)
        time_table(visitor, "breast_cancer", bounds)
        for name, content in files.items():
            report(name, "upload to first list", time_upload(visitor, name, content))
            time_table(visitor, name, bounds)


if __name__ == "__main__":
    main()
