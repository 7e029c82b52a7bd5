"""Parquet files, whose metadata give their size before they are read."""

from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from l1core.data import limits
from l1core.data.files.delimited import Parsed
from l1core.data.options import ReadOptions
from l1core.errors import InputError


def read_parquet(stream: IO[bytes], options: ReadOptions) -> Parsed:
    """Read a Parquet file. An index that pandas stored stays the index."""
    try:
        about = pq.read_metadata(stream)
        limits.check_shape(about.num_rows, about.num_columns)
        groups = [about.row_group(index) for index in range(about.num_row_groups)]
        _check_bytes(sum(group.total_byte_size for group in groups))
        schema = about.schema.to_arrow_schema()
        if any(pa.types.is_nested(field.type) for field in schema):
            values = (g.column(j).num_values for g in groups for j in range(about.num_columns))
            _check_bytes(8 * sum(values))
        # Text is read as dictionaries, so that its full size is known before it is written out.
        table = pq.ParquetFile(stream, metadata=about, read_dictionary=schema.names).read()
        _check_bytes(sum(_text_size(chunk) for column in table.columns for chunk in column.chunks))
        frame = table.to_pandas()
    except InputError:
        raise
    except (pa.ArrowException, ValueError, KeyError, TypeError) as error:
        raise InputError(f"The Parquet file is damaged ({error}). Write it again.") from error
    used = ReadOptions(transpose=options.transpose, feature_names=options.feature_names)
    return Parsed(frame, used, ("Read as Parquet.",))


def _check_bytes(size: int) -> None:
    limits.check_size(size, limits.MAX_UNPACKED_BYTES, "The file unpacks to")


def _text_size(chunk: Any) -> int:
    if not pa.types.is_dictionary(chunk.type) or pa.types.is_primitive(chunk.type.value_type):
        return 0
    return int(pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0)
