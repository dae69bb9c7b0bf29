"""Prints how many hits the MiniLucene reference finds. Arguments: INDEX FIELD QUERY."""

import sys
from pathlib import Path

from minilucene import Index

if __name__ == "__main__":
    folder, field, query = sys.argv[1:]
    with Index.open(Path(folder)) as index, index.open_reader() as reader:
        print(reader.search_text(query, default_field=field).total_hits)
