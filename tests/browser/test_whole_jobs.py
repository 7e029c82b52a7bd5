import io
import zipfile

import pandas as pd
import pytest
from playwright.sync_api import expect

from l1core import read_table, select_features
from tests.dashboard import tables


def read(content):
    return pd.read_csv(io.BytesIO(content), encoding="utf-8-sig")


def test_upload_set_the_bound_train_watch_compare_and_download(visitor):
    content = tables.csv(tables.customers())
    expected = select_features(read_table(content), "left", l1_bound=2.9)
    visitor.upload("customers.csv", content)
    visitor.sees("press Train")
    visitor.set_bound(2.9)
    visitor.press("Train")
    visitor.sees(f"^{len(expected.features)} of 7 features predict left = yes")
    assert visitor.column("Feature") == expected.features
    listed = read(visitor.download("Download selected features"))
    assert listed["feature"].tolist() == expected.features
    assert listed["weight"].tolist() == pytest.approx(expected.table["weight"].tolist())

    visitor.open("Training")
    for title in ("Non-zero weights", "L1 norm", "Loss"):
        expect(visitor.chart(f"{title} by epoch").locator(".scatterlayer .js-line")).to_have_count(
            2
        )

    visitor.open("Compare bounds")
    visitor.press("Pin current bound")
    expect(visitor.page.get_by_role("button", name="Pin current bound")).to_be_disabled()
    visitor.set_bound(0.11)
    compared = read(visitor.download("Download comparison")).set_index("Bound")["List"]
    assert compared[2.9] == ", ".join(expected.features)
    assert compared[0.11] == ", ".join(expected.analysis.select(0.11).features)


@pytest.mark.parametrize(
    ("make", "target"),
    [(tables.customers, "left"), (tables.prices, "price"), (tables.species, "kind")],
)
def test_from_upload_to_scoring_new_rows_with_the_exported_model(visitor, make, target):
    content, new = tables.csv(make()), make(seed=5).drop(columns=target)
    expected = select_features(read_table(content), target)
    visitor.upload("study.csv", content)
    visitor.sees("press Train")
    visitor.press("Train")
    visitor.sees(f"predict {target}")
    assert visitor.column("Feature") == expected.features
    visitor.open("Validation")
    expect(visitor.metric("Held-out")).to_have_text(f"{expected.score:.3f}")
    visitor.open("Export")
    model = visitor.download("model.json")
    with zipfile.ZipFile(io.BytesIO(visitor.download(".zip"))) as archive:
        assert archive.read("model.json") == model

    visitor.choose("Example", "wine")
    visitor.sees("predict cultivar")
    visitor.upload("model.json", model, "Saved model")
    visitor.upload("new.csv", tables.csv(new), "New rows")
    expect(visitor.main).to_contain_text(f"Predicted '{target}' for {len(new)} rows")
    visitor.settle()
    predictions = read(visitor.download("Download predictions"))["prediction"].tolist()
    assert predictions == pytest.approx(expected.predict(new).tolist())
