import pytest

from l1core import InputError, read_table
from l1core.data.notes import Alert
from l1core.data.target import guess_target

GENES = b"about,probe,s-2,call,s-1,call,s-3,call\nsame,g1,1.5,A,2.5,P,3.5,A\nsame,g2,4,P,5,P,6,A\n"
LABELS = b",name,state\n1,S.1,ill\n2,S.2,well\n3,S.9,ill\n"


def test_features_in_rows_are_turned_and_joined_by_name():
    table = read_table(GENES, transpose=True, labels=LABELS)
    assert table.frame[["sample", "g1", "state"]].fillna("").to_numpy().tolist() == [
        ["s-2", 1.5, "well"],
        ["s-1", 2.5, "ill"],
        ["s-3", 3.5, ""],
    ]
    assert [note for note in table.notes if isinstance(note, Alert)] == [
        "The labels file has no row for 1 sample: 's-3'."
    ]
    assert any("'S.9'" in note for note in table.notes)
    assert guess_target(table).column == "state"


def test_the_digest_covers_the_labels():
    other = LABELS.replace(b"well", b"fine")
    digests = {read_table(GENES, transpose=True, labels=it).digest for it in (None, LABELS, other)}
    assert len(digests) == 3


def test_the_column_of_feature_names_can_be_chosen():
    table = read_table(GENES, transpose=True, feature_names="about")
    assert list(table.frame) == ["sample", "same", "same.1"]


@pytest.mark.parametrize("corner", [b"", b",", b"gene,"])
def test_a_row_of_classes_becomes_a_column(corner):
    content = corner + b"a,b,c\nstate,ill,well,ill\ng1,1,2,4\ng2,3,5,1\ng3,2,2,7\n"
    frame = read_table(content, transpose=True).frame
    assert frame.iloc[1].to_dict() == {"sample": "b", "state": "well", "g1": 2, "g2": 5, "g3": 2}


def test_row_names_name_the_features():
    table = read_table(b"a\tb\ng1\t1\t2\ng2\t3\t5\n", transpose=True)
    assert table.frame.to_dict("list") == {"sample": ["a", "b"], "g1": [1, 2], "g2": [3, 5]}


def test_labels_join_an_ordinary_table_on_names_not_on_row_numbers():
    table = read_table(b",id,x\n1,b,0.5\n2,a,1.5\n", labels=b",id,x\n1,a,ill\n2,b,well\n")
    assert table.frame["x.1"].tolist() == ["well", "ill"]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (b"name,state\np,ill\nq,well\n", r"No sample in the table \('s-2'"),
        (b"name,state\ns-1,ill\ns-1,well\ns-2,ill\n", "disagree about 's-1'"),
        (b"name\ns-1\ns-2\n", "only sample names"),
        (b"", "Labels file: The file is empty"),
    ],
)
def test_labels_that_cannot_be_joined_are_refused(labels, message):
    with pytest.raises(InputError, match=message):
        read_table(GENES, transpose=True, labels=labels)
