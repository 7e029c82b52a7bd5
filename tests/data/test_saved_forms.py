"""One small table, saved in every way that people save it, gives the same values and list."""

import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from l1core import read_table, select_features


def make_table():
    rng = np.random.default_rng(7)
    frame = pd.DataFrame(
        {
            "income": rng.uniform(500, 9000, 80).round(2),
            "change": rng.normal(size=80).round(2),
            "age": rng.integers(20, 80, 80),
            "région": rng.choice(["Côte d’Azur", "Île-de-France", "None"], 80),
            "share": rng.uniform(0, 100, 80).round(1),
        }
    )
    frame.loc[[0, 41], "share"] = np.nan
    odds = frame["income"] / 800 - 6 + 3 * frame["change"] + 5 * (frame["région"] == "None") - 1.5
    return frame.assign(outcome=np.where(odds + rng.logistic(size=80) > 0, "good", "bad"))


CLEAN = make_table()
TOTALS = f"{CLEAN['income'].sum():.2f},{CLEAN['change'].sum():.2f},{CLEAN['age'].sum()}"


def text(frame=CLEAN, index=False, **options):
    return frame.to_csv(index=index, lineterminator="\n", **options)


def written(column, form, **options):
    cells = CLEAN[column].map(form, na_action="ignore")
    return text(CLEAN.assign(**{column: cells}), **options)


def continental(value):
    return f"{value:,.2f}".translate(str.maketrans(",.", ".,"))


def inserted(line, at):
    lines = text().splitlines(keepends=True)
    return "".join([*lines[:at], line, *lines[at:]])


def workbook(engine):
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer, engine=engine) as writer:
        prose = pd.DataFrame({"About": ["This sheet only describes the data."] * 100})
        prose.to_excel(writer, sheet_name="Notes", index=False)
        pd.DataFrame({"Survey of 2024": []}).to_excel(writer, sheet_name="Data", index=False)
        CLEAN.to_excel(writer, sheet_name="Data", index=False, startrow=3, startcol=1)
    return buffer.getvalue()


def zipped():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("folder/table.csv", text())
    return buffer.getvalue()


def varied_labels():
    labels = CLEAN["outcome"].copy()
    labels[::7], labels[1::9] = labels[::7].str.upper(), " " + labels[1::9] + " "
    return text(CLEAN.assign(outcome=labels))


FORMS = {
    "comma": text,
    "semicolon": lambda: text(sep=";"),
    "tab": lambda: text(sep="\t"),
    "pipe": lambda: text(sep="|"),
    "spaces": lambda: text(sep=" ", na_rep="NA"),
    "aligned": lambda: text(sep="\t", na_rep="NA", quoting=2).replace("\t", "    "),
    "space after comma": lambda: text().replace(",", ", "),
    "sep line": lambda: "sep=;\n" + text(sep=";"),
    "all quoted": lambda: text(quoting=1),
    "crlf": lambda: text().replace("\n", "\r\n"),
    "cr": lambda: text().replace("\n", "\r"),
    "decimal comma": lambda: text(sep=";", decimal=","),
    "decimal comma, tabs": lambda: text(sep="\t", decimal=","),
    "decimal comma, quoted": lambda: text(decimal=","),
    "thousands": lambda: written("income", "{:,.2f}".format),
    "thousands points": lambda: written("income", continental, sep=";", decimal=","),
    "thousands spaces": lambda: written("income", lambda v: f"{v:,.2f}".replace(",", "\u202f")),
    "dollars": lambda: written("income", "${:,.2f}".format),
    "euros": lambda: written("income", lambda v: f"{continental(v)} €", sep=";", decimal=","),
    "percent": lambda: written("share", "{}%".format),
    "units": lambda: written("age", "{} years".format),
    "brackets": lambda: written("change", lambda v: f"({-v})" if v < 0 else v),
    "minus sign": lambda: written("change", lambda v: str(v).replace("-", "−")),
    "utf-8 with mark": lambda: text().encode("utf-8-sig"),
    "utf-16": lambda: text(sep="\t").encode("utf-16"),
    "windows": lambda: text().encode("cp1252"),
    "title": lambda: "Survey of 2024\nExported by the office, in May\n\n" + text(),
    "padded title": lambda: "Survey,,,,,\nWave,3,,,,\n,,,,,\n" + text(),
    "comments": lambda: "# a, b, c, d, e, f\n# made in May\n" + text(),
    "header as comment": lambda: "# " + text(),
    "comment inside": lambda: inserted("# second batch, from June\n", 30),
    "two-row header": lambda: "money,money,person,person,person,\n" + text(),
    "units row": lambda: inserted("EUR,points,years,,%,\n", 1),
    "header again": lambda: inserted(text().splitlines(keepends=True)[0], 30),
    "empty rows": lambda: inserted(",,,,,\n\n   \n", 30) + "\n,,,,,\n",
    "empty columns": lambda: "".join(f",{line},,\n" for line in text().splitlines()),
    "trailing separator on rows": lambda: text().replace("\n", ",\n").replace(",\n", "\n", 1),
    "trailing separator on header": lambda: text().replace("\n", ",\n", 1),
    "totals": lambda: text() + f"{TOTALS},Total,,\n",
    "totals with no label": lambda: text() + f"{TOTALS},,,\n",
    "totals and source": lambda: text() + "Total,,,,,\n\nSource: our own survey\n",
    "row names": lambda: text(CLEAN.rename(index="r{}".format), True, index_label=False),
    "padded names": lambda: text(CLEAN.rename(columns=" {}  ".format)),
    "question marks": lambda: text(na_rep="?"),
    "NA": lambda: text(na_rep="NA"),
    "#N/A": lambda: text(na_rep="#N/A"),
    "blanks": lambda: text(na_rep=" "),
    "dashes": lambda: text(na_rep="-"),
    "stray words": lambda: text(na_rep="not asked"),
    "label case": varied_labels,
    "gzip": lambda: gzip.compress(text().encode()),
    "zip": zipped,
    "xlsx": lambda: workbook("openpyxl"),
    "ods": lambda: workbook("odf"),
    "parquet": CLEAN.to_parquet,
}


@pytest.fixture(scope="module")
def clean_selection():
    selection = select_features(CLEAN, "outcome", l1_bound=2.0)
    assert set(selection.features) == {"income", "change", "région"}
    return selection


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_form_reads_as_the_clean_table(form, clean_selection):
    content = FORMS[form]()
    table = read_table(content.encode() if isinstance(content, str) else content)
    pd.testing.assert_frame_equal(table.frame.reset_index(drop=True), CLEAN, check_exact=True)
    assert select_features(table, "outcome", l1_bound=2.0).features == clean_selection.features


def test_no_header_gives_the_same_list_by_position(clean_selection):
    table = read_table(text(header=False).encode())
    features = select_features(table, "5", l1_bound=2.0).features
    assert [CLEAN.columns[int(name)] for name in features] == clean_selection.features


def test_features_in_rows_give_the_same_list(clean_selection):
    turned = CLEAN.rename(index="s{}".format).T.to_csv()
    table = read_table(turned.encode(), transpose=True)
    assert select_features(table, "outcome", l1_bound=2.0).features == clean_selection.features


@pytest.mark.parametrize("encoding", ["gb18030", "utf-8", "utf-16"])
def test_chinese_names_survive(encoding):
    frame = CLEAN[["income", "age", "outcome"]].set_axis(["每月收入", "年龄", "是否流失"], axis=1)
    pd.testing.assert_frame_equal(read_table(text(frame).encode(encoding)).frame, frame)
