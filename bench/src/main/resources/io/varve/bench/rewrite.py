"""Writes a Parquet file's rows again with pyarrow's defaults: rewrite.py SOURCE TARGET CODEC"""

import sys

import pyarrow as pa
import pyarrow.parquet as pq

source, target, codec = sys.argv[1:]
rows = pq.read_table(source)
# An app's own table has neither field IDs nor required columns.
pq.write_table(pa.table(rows.columns, names=rows.column_names), target, compression=codec)
