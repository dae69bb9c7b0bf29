"""Builds an index of one segment with the MiniLucene reference: DOCUMENTS SCHEMA OUT."""

import json
import sys
from pathlib import Path

from minilucene import Index
from minilucene.schema import Schema
from minilucene.writer import FlushPolicy


def build(documents: Path, schema: Path, out: Path) -> None:
    fields = json.loads(schema.read_bytes())["fields"]
    never = FlushPolicy(max_documents=sys.maxsize, max_postings=sys.maxsize)
    with (
        Index.create(out, Schema.from_dict(fields)) as index,
        index.writer(flush_policy=never) as writer,
        documents.open("rb") as lines,
    ):
        for line in lines:
            writer.add_document(**json.loads(line))
        writer.commit()


if __name__ == "__main__":
    build(*map(Path, sys.argv[1:]))
