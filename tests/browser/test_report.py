"""The report, in real Chromium."""

import numpy as np
import pandas as pd
import pytest

from l1core import read_table, select_features
from l1core.report.command import repeat_command
from l1core.report.exports import REPORT
from l1core.report.sentences import headline, methods_paragraph

NAMES = ["=1+1", "a*b*c", "$x$", "<b>x</b>", "007", "年龄", "</script><i>x</i>", "W" * 60]
TARGET = "</title><u>y</u>"


def odd_selection(classes):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(150, len(NAMES))), columns=NAMES)
    y = frame.sum(axis=1) + rng.normal(size=150)
    frame[TARGET] = pd.qcut(y, classes, labels=False).map("<s>{}</s>".format) if classes else y
    frame["<u>id</u>"] = [f"row {row}" for row in range(150)]
    table = read_table(frame.to_csv(index=False).encode(), name="<s>t</s>.csv")
    return select_features(table, TARGET, l1_bound=50, subsamples=4)


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_the_report_stands_alone_and_shows_names_as_typed(browser, tmp_path, classes):
    selection, path = odd_selection(classes), tmp_path / REPORT.file_name
    path.write_bytes(REPORT.build(selection))
    page, requests, complaints = browser.new_page(viewport={"width": 768, "height": 1024}), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("console", lambda message: complaints.append(message.text))
    page.goto(path.as_uri())
    page.wait_for_function("() => !document.querySelector('.plot:not(:has(.cartesianlayer g))')")
    assert page.locator(".plot").count() >= 11
    assert (requests, complaints) == ([path.as_uri()], [])
    assert page.title() == f"Features that predict {TARGET}"
    assert page.inner_text("h1") == headline(selection)
    assert page.locator(".feature").all_inner_texts() == selection.features
    assert set(NAMES[:-1]) <= set(page.locator(".plot .ytick").all_text_contents())
    assert not page.locator("i, u, s").count()
    assert page.inner_text(".methods") == methods_paragraph(selection)
    assert page.inner_text("pre") == repeat_command(selection)
    assert all(note in page.inner_text("body") for note in selection.notes)
    assert not page.locator("[data-title*=loud], [data-title*=Share]").count()
    assert page.evaluate("document.documentElement.scrollWidth") <= 768
    page.close()
