"""The adapter between the port and `segspec conform`. docs/porting.md has the protocol."""

import json
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from minilucene_port import data, folders, metadata
from minilucene_port.primitives import BadData, Reader, read_all, write_text, write_uvarint

# A large integer arrives as a string, and so do bytes. These shapes say where to convert.
POSTING = {"doc_id": int, "term_frequency": int, "positions": [int]}
FIELD_NORMS = {"lengths": [int]}
SEGMENT_DATA = {"norms": [FIELD_NORMS], "terms": [{"postings": [POSTING]}]}
LIVE_DOCS = {"max_doc": int, "bits": bytes.fromhex}
SEGMENT_META = {
    "generation": int,
    "max_doc": int,
    "files": {name: {"length": int} for name in data.FILE_NAMES},
}
MANIFEST = {
    "commit_generation": int,
    "next_commit_generation": int,
    "next_segment_generation": int,
    "segments": [{"segment_generation": int, "live_docs_generation": int}],
}
SEGMENT = {"meta": SEGMENT_META, "data": SEGMENT_DATA, "live_docs": LIVE_DOCS}
INDEX = {"manifest": MANIFEST, "segments": [SEGMENT]}


def convert(value: Any, shape: Any) -> Any:
    if value is None or shape is None:
        return value
    if isinstance(shape, list):
        return [convert(item, shape[0]) for item in value]
    if isinstance(shape, dict):
        return {key: convert(item, shape.get(key)) for key, item in value.items()}
    return shape(value)


class Subject(NamedTuple):
    decode: Callable[..., object]
    encode: Callable[[Any], bytes | data.Files]
    shape: object = None


def whole(read: Callable[..., object]) -> Callable[..., object]:
    return lambda raw, **params: read_all(raw, lambda reader: read(reader, **params))


SUBJECTS = {
    "uvarint": Subject(whole(Reader.uvarint), write_uvarint, int),
    "text": Subject(whole(Reader.text), write_text),
    "posting": Subject(whole(data.read_posting), data.write_posting, POSTING),
    "posting-list": Subject(whole(data.read_postings), data.write_postings, [POSTING]),
    "document": Subject(whole(data.read_document), data.write_document),
    "stored": Subject(whole(data.read_stored), data.write_stored),
    "field-norms": Subject(whole(data.read_field_norms), data.write_field_norms, FIELD_NORMS),
    "norms": Subject(whole(data.read_norms), data.write_norms, [FIELD_NORMS]),
    "segment-data": Subject(data.read_segment_data, data.write_segment_data, SEGMENT_DATA),
    "live-docs": Subject(whole(metadata.read_live_docs), metadata.write_live_docs, LIVE_DOCS),
    "segment-meta": Subject(metadata.read_segment_meta, metadata.write_segment_meta, SEGMENT_META),
    "schema": Subject(metadata.read_schema, metadata.write_schema),
    "manifest": Subject(metadata.read_manifest, metadata.write_manifest, MANIFEST),
    "segment": Subject(folders.read_segment, folders.write_segment, SEGMENT),
    "index": Subject(folders.read_index, folders.write_index, INDEX),
}


def answer(request: dict[str, Any]) -> dict[str, object]:
    if request["op"] == "hello":
        return {"subjects": {name: ["decode", "encode"] for name in SUBJECTS}}
    subject = SUBJECTS[request["subject"]]

    if request["op"] == "encode":
        written = subject.encode(convert(request["value"], subject.shape))
        return {"bytes" if isinstance(written, bytes) else "files": written}

    params = {name: int(value) for name, value in request["params"].items()}
    source: bytes | data.Files
    if "files" in request:
        source = {path: bytes.fromhex(digits) for path, digits in request["files"].items()}
    else:
        source = bytes.fromhex(request["bytes"])
    try:
        return {"value": subject.decode(source, **params)}
    except BadData as error:  # Anything else is a bug, and must not pass for a verdict.
        return {"error": str(error)}


def main() -> None:
    for line in sys.stdin:
        request = json.loads(line)
        print(json.dumps({"id": request["id"], **answer(request)}, default=bytes.hex), flush=True)


if __name__ == "__main__":
    main()
