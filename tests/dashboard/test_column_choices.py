import pytest

from l1core import Settings, read_table
from l1core.dashboard.column_choices import edit_column
from l1core.dashboard.visit import Visit
from l1core.data.dataset import build_dataset
from tests.dashboard import tables

FRAME = tables.customers().assign(twin=lambda frame: 2 * frame["x5"], grade=[1, 2, 3] * 100)
TABLE = read_table(tables.csv(FRAME))


def edited(*edits):
    visit = Visit(settings=Settings("left"))
    for edit in edits:
        edit_column(visit, build_dataset(TABLE, visit.settings), *edit)
    return visit


@pytest.mark.parametrize("first", ["feature", "kept", "set aside", "group"])
@pytest.mark.parametrize("then", ["feature", "kept", "set aside", "group"])
def test_any_role_can_follow_any_other(first, then):
    visit = edited(("grade", "Role", first), ("grade", "Role", then))
    roles = build_dataset(TABLE, visit.settings).roles.set_index("column")["role"]
    assert (roles["grade"], visit.refusal) == (then, None)


def test_a_copy_can_be_brought_back():
    assert "x5" in build_dataset(TABLE, edited(("x5", "Role", "feature")).settings).sources


def test_a_number_is_a_category_or_on_a_log_scale_but_not_both():
    settings = edited(("grade", "Log scale", True), ("grade", "Category", True)).settings
    assert (settings.categorical, settings.log) == (("grade",), ())
    assert edited(("grade", "Category", True), ("grade", "Category", False)).settings == Settings(
        "left"
    )


@pytest.mark.parametrize(
    "edit",
    [
        ("left", "Role", "kept"),
        ("x0", "Role", "target"),
        ("x0", "Role", "copy"),
        ("plan", "Category", False),
    ],
)
def test_an_impossible_edit_is_explained_and_changes_nothing(edit):
    visit = edited(edit)
    assert visit.refusal
    assert visit.settings == Settings("left")
