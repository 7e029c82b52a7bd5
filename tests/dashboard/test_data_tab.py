import numpy as np

from tests.dashboard import tables


def roles(page):
    return page.app.data_editor[0].value.set_index("Column")


def test_each_column_has_a_role_and_a_reason_before_training(page):
    page.upload(tables.customers()).open("Data")
    shown = roles(page)
    assert shown["Role"][["customer_id", "x0", "left"]].tolist() == [
        "set aside",
        "feature",
        "target",
    ]
    assert "identifier" in shown["Why"]["customer_id"]
    assert roles(page.set("Find columns", "PLA")).index.tolist() == ["plan"]


def test_excluding_and_keeping_change_the_list_and_can_be_undone(page):
    page.upload(tables.customers()).press("Train").open("Data")
    page.set("Exclude", ["x0", "x4"]).set("Keep in the model", ["x4"])
    assert page.widget("Exclude").value == ["x0"]
    assert page.open("Selection").features == ["plan", "x4"]
    assert "together with x4" in page.headline
    assert set(page.open("Data").press("Undo my changes").open("Selection").features) == {
        "x0",
        "plan",
    }


def test_a_search_can_exclude_and_restore_many_columns_at_once(page):
    page.open("Data").set("Find columns", "worst").press("Exclude these")
    assert "of 20 features" in page.headline
    assert "of 30 features" in page.press("Use these").headline
    assert "--include" not in page.open("Export").text


def test_a_refused_choice_can_be_taken_back(page):
    page.upload(tables.prices().assign(batch=1)).press("Train").open("Data")
    assert "cannot be kept" in page.set("Keep in the model", ["batch"]).app.error[0].value
    assert not page.set("Keep in the model", []).app.error


def test_one_click_puts_skewed_columns_on_a_log_scale(page):
    page.upload(tables.prices()).press("Train").open("Data")
    before = float(page.app.metric[1].value)
    assert roles(page.press("Use a log scale"))["Log scale"]["area"]
    assert float(page.app.metric[1].value) > before + 0.1


def test_a_code_for_missing_can_be_overruled(page):
    frame = tables.prices()
    frame.loc[::10, "x1"] = -999
    page.upload(frame).open("Data")
    assert page.widget("Values that mean missing").value == ["-999"]
    assert "counts as such" not in page.set("Values that mean missing", []).text
    assert "counts as such" in page.set("Values that mean missing", ["-999"]).text


def test_a_group_column_can_be_named(page):
    frame = tables.prices()
    frame.insert(0, "litter", np.arange(len(frame)) % 20)
    page.upload(frame).open("Data").set("Group column", "litter")
    assert roles(page)["Role"]["litter"] == "group"
    assert roles(page.set("Group column", ""))["Role"]["litter"] != "group"


def test_reading_can_be_overridden_and_a_new_file_is_guessed_afresh(page):
    page.upload(tables.prices()).open("Data")
    assert page.widget("Separator").options[0] == "Guess: comma"
    page.set("Rows to skip below", 40)
    assert "200 rows" in page.text
    assert page.widget("Target").value == "price"
    assert page.set("Separator", ";").app.error
    assert "300 rows" in page.upload(tables.customers()).text
