"""The guesses made in reading a file, each of which the user can override."""

from dataclasses import dataclass

from l1core.errors import InputError

SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None leaves a point to be guessed."""

    transpose: bool = False
    """Features are in rows, and samples in columns."""
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    """One character, or its name in `SEPARATORS`. A space stands for any run of blanks."""
    decimal: str | None = None
    """'.' or ','. The other one then separates thousands."""
    header: bool | None = None
    """Whether the table's first line names the columns."""
    skip_rows: int | None = None
    """Lines above the table's first line."""
    skip_footer: int | None = None
    """Rows of totals or remarks at the end, empty ones not counted."""
    feature_names: str | None = None
    """With `transpose`, the column that names the features."""

    def __post_init__(self) -> None:
        if self.separator is not None:
            mark = {**SEPARATORS, "\\t": "\t"}.get(self.separator, self.separator)
            if len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0':
                raise InputError(
                    f"The separator must be one ASCII character or one of {', '.join(SEPARATORS)}."
                )
            object.__setattr__(self, "separator", mark)
        if self.decimal not in (None, ".", ","):
            raise InputError("The decimal mark must be '.' or ','.")
        if self.header is not None and not isinstance(self.header, bool):
            raise InputError("header must be True or False. Use skip_rows to say where it is.")
        for count in (self.skip_rows, self.skip_footer):
            if count is not None and (not isinstance(count, int) or count < 0):
                raise InputError("The number of rows to skip must be a whole number, 0 or more.")
        if self.feature_names is not None and not self.transpose:
            raise InputError("A column of feature names applies only when features are in rows.")
