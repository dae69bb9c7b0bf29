"""Lets `segspec conform` drive the MiniLucene reference, the Python package `minilucene`."""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from minilucene import Index
from minilucene.errors import MiniLuceneError
from minilucene.index.postings import Posting
from minilucene.storage.codec import SegmentDataCodec
from minilucene.storage.image import SegmentImage
from minilucene.storage.live_docs import LiveDocsCodec
from minilucene.storage.segment_store import SegmentStore
from minilucene.storage.varint import decode_uvarint, encode_uvarint

Json = Any
SUBJECTS = {
    "uvarint": ["decode", "encode"],
    "segment-data": ["decode", "encode"],
    "live-docs": ["decode"],
    "index": ["decode"],
}
# How the reference says that input is bad. Anything else is a crash.
REFUSALS = (ValueError, TypeError, MiniLuceneError, FileNotFoundError)
META_KEYS = "magic format_version codec generation schema_fingerprint max_doc files".split()


def data_value(image: SegmentImage) -> Json:
    def posting(it: Posting) -> Json:
        return {"doc_id": it.doc_id, "term_frequency": it.term_frequency, "positions": it.positions}

    return {
        "stored": [dict(document) for document in image.stored_documents.values()],
        "norms": [{"field": field, "lengths": it} for field, it in image.field_lengths.items()],
        "terms": [
            {"field": field, "term": term, "postings": [posting(it) for it in postings]}
            for field, terms in image.postings.items()
            for term, postings in terms.items()
        ],
    }


def data_image(value: Json) -> SegmentImage:
    postings: dict[str, dict[str, tuple[Posting, ...]]] = {}
    for term in value["terms"]:
        postings.setdefault(term["field"], {})[term["term"]] = tuple(
            Posting(int(it["doc_id"]), int(it["term_frequency"]), tuple(map(int, it["positions"])))
            for it in term["postings"]
        )
    lengths = {it["field"]: tuple(map(int, it["lengths"])) for it in value["norms"]}
    return SegmentImage(1, "unused", dict(enumerate(value["stored"])), postings, lengths)


def live_docs_value(documents: int, data: bytes) -> Json:
    LiveDocsCodec.decode(documents, data)
    return {"max_doc": documents, "bits": data[len(data) - (documents + 7) // 8 :].hex()}


def segment_value(root: Path, entry: Json, fingerprint: str) -> Json:
    folder = root / f"segments/seg_{entry.segment_generation:06}"
    image = SegmentStore(root).open(entry.segment_generation, fingerprint)
    meta = json.loads((folder / "segment.json").read_bytes())
    live_docs = None
    if entry.live_docs_generation is not None:
        data = (folder / f"live_{entry.live_docs_generation:06}.bin").read_bytes()
        live_docs = live_docs_value(image.max_doc, data)
    for name, record in meta["files"].items():
        meta["files"][name] = {key: record[key] for key in ("length", "sha256")}
    meta = {key: meta[key] for key in META_KEYS}
    return {"meta": meta, "data": data_value(image), "live_docs": live_docs}


def index_value(files: dict[str, bytes]) -> Json:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        for path, contents in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(contents)
        with Index.open(root) as index, index.open_reader():
            fingerprint, entries = index.schema.fingerprint, index.manifest().segments
            fields = index.schema.to_dict()
            for options in fields.values():
                options["boost"] = json.dumps(options["boost"])
            return {
                "schema": {"format_version": 1, "fields": fields, "fingerprint": fingerprint},
                "manifest": json.loads(files["manifest.json"]),
                "segments": [segment_value(root, entry, fingerprint) for entry in entries],
            }


def decode(request: Json) -> Json:
    data = bytes.fromhex(request.get("bytes", ""))
    files = {name: bytes.fromhex(it) for name, it in request.get("files", {}).items()}
    match request["subject"]:
        case "uvarint":
            value, end = decode_uvarint(data, 0)
            if end < len(data):
                raise ValueError("trailing bytes")
            return value
        case "live-docs":
            return live_docs_value(int(request["params"]["documents"]), data)
        case "index":
            return index_value(files)
        case _:
            return data_value(
                SegmentDataCodec.decode(generation=1, schema_fingerprint="unused", files=files)
            )


def answer(request: Json) -> dict[str, Json]:
    if request["op"] == "hello":
        return {"subjects": SUBJECTS}
    if request["op"] == "decode":
        try:
            return {"value": decode(request)}
        except REFUSALS as error:
            return {"error": str(error)}
    if request["subject"] == "uvarint":
        return {"bytes": encode_uvarint(int(request["value"])).hex()}
    files = SegmentDataCodec.encode(data_image(request["value"]))
    return {"files": {name: contents.hex() for name, contents in files.items()}}


if __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        print(json.dumps({"id": request["id"], **answer(request)}), flush=True)
