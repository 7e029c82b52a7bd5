"""What a column's name suggests. A name is only ever a hint: the values must agree."""

import re
from collections.abc import Iterable
from functools import lru_cache

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+")


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ID = _set("id ids uuid guid identifier rowid rownames mrn ssn 序号 编号 学号 工号 序列号")
_SERIAL = _set("no nr num number index idx row key serial order obs record case sample name names")
_CODE = _set("zip zipcode postcode postal plz fips code 邮编")
_SUBJECT = _set(
    "subject subj usubjid patient participant person individual respondent donor volunteer"
    " animal mouse rat student child customer client user employee player household 患者 病人"
)
_OCCASION = _set("year yr visit wave time timepoint day days week month quarter period date 年份")
_MEASURE = _set(
    "age year years dose distance height weight temperature temp score price size length hours"
    " day days week weeks month months"
)
_LINKS = _set("of per to since until")
_DATE = _set("date datetime timestamp dob datum fecha 日期")
_SPLIT = _set("train istrain istest split fold cvfold kfold traintest")
_TARGET = _set(
    "target class label outcome response y diagnosis classlabel 类别 标签 目标 klasse classe clase"
)
_LIKELY_TARGET = _TARGET - {"y"} | _set(
    "survived churn churned exited attrition default fraud died death disease cancer status"
    " result species quality price saleprice type group condition phenotype approved"
)


@lru_cache(maxsize=1024)
def words(name: str) -> tuple[str, ...]:
    """Split a name into lower-case words.

    >>> words("customerID"), words("Date of birth")
    (('customer', 'id'), ('date', 'of', 'birth'))
    """
    return tuple(word.lower() for word in _WORD.findall(name)) or ("",)


def says_identifier(name: str) -> bool:
    """'id', 'PassengerId', 'patientid', or a first column with no name; not the gene 'ID1'."""
    name = re.sub(r"(\.\d+)+$", "", name)  # The number that a repeated name was given.
    parts = words(name)
    joined = parts[-1].endswith("id") and parts[-1][:-2] in _SUBJECT | _SERIAL
    leads = parts[0] == "id" and not parts[-1].isdigit()
    return parts[-1] in _ID or leads or joined or name == "Unnamed: 0"


def says_serial(name: str) -> bool:
    """'No.', 'patient' or 'order number', with no word for a thing measured, as the gas NO is."""
    return name == "#" or (name != "NO" and _SERIAL.union(_SUBJECT).issuperset(words(name)))


def may_say_identifier(name: str) -> bool:
    """'cell number', 'pid', 'subjno' or 'ID1', which could also be a count, a lipid or a gene."""
    parts = words(name)
    stem = re.sub(r"(?<=.)(number|num|nr|no)$", "", parts[-1])
    hinted = stem in _SERIAL or stem in _SUBJECT or stem.endswith("id")
    return (hinted or parts[0] == "id" or name == "#") and _LINKS.isdisjoint(parts)


def says_code(name: str) -> bool:
    """'ZIP Code', but not 'lines of code': digits that are a label and no quantity."""
    return words(name)[-1] in _CODE and _LINKS.isdisjoint(words(name))


def says_subject(name: str) -> bool:
    """'patient', 'Subject ID' or plain 'id', but not 'patient age' or 'store id'."""
    stem = [word for word in words(name) if word not in _ID | _SERIAL | {"code"}]
    if not stem:
        return says_identifier(name) and words(name)[-1] not in ("rowid", "rownames", "序号")
    return len(stem) <= 2 and (stem[-1] in _SUBJECT or stem[-1].removesuffix("id") in _SUBJECT)


def says_label(name: str) -> bool:
    """Whether a word among the column's numbers, such as 207b, is as good a value as they are."""
    return says_identifier(name) or says_code(name) or says_subject(name)


def says_measure(name: str) -> bool:
    """'age' or 'year', which may well run 1, 2, 3."""
    return not _MEASURE.isdisjoint(words(name))


def says_occasion(name: str) -> bool:
    """'year' or 'visit': when a subject was measured."""
    return words(name)[0] in _OCCASION or words(name)[-1] in _OCCASION


def says_only_occasion(name: str) -> bool:
    """'Year' or 'visit', with no other word; 'time' and 'days' are often outcomes."""
    return "".join(words(name)) in _OCCASION - {"time", "days"}


def says_date(name: str) -> bool:
    """'Date', 'start_date' or 'date of birth', but not 'days since date' or 'sales to date'."""
    parts = words(name)
    return not _DATE.isdisjoint((parts[0], parts[-1])) and (_LINKS - {"of"}).isdisjoint(parts)


def says_only_date(name: str) -> bool:
    """'Date' or 'timestamp', with no other word."""
    return "".join(words(name)) in _DATE


def says_split(name: str) -> bool:
    """'train' or 'fold': someone's earlier division of the rows."""
    return "".join(words(name)) in _SPLIT


def says_target(name: str) -> bool:
    """'target', 'class' or 'outcome'."""
    return "".join(words(name)) in _TARGET


def may_say_target(name: str) -> bool:
    """'Survived' or 'price'."""
    return "".join(words(name)) in _LIKELY_TARGET


def made_unique(names: Iterable[str]) -> list[str]:
    """Number the repeats of a name, without taking a name that another column has.

    >>> made_unique(["a", "a", "a.1"])
    ['a', 'a.2', 'a.1']
    """
    result = list(names)
    taken = set(result)
    repeats: dict[str, int] = {}
    for position, name in enumerate(result):
        if name in repeats:
            while result[position] in taken:
                repeats[name] += 1
                result[position] = f"{name}.{repeats[name]}"
            taken.add(result[position])
        else:
            repeats[name] = 0
    return result
