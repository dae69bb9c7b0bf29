"""The metadata files, each on its own. The rules between files are in `folders`."""

import hashlib
import json
from typing import TypedDict

from .data import FILE_NAMES
from .jsontext import (
    ascii_json,
    closed_object,
    integer,
    mapping,
    nullable,
    number,
    open_object,
    parse,
    string,
    typed,
)
from .primitives import Reader, require, write_blob, write_uvarint


class LiveDocs(TypedDict):
    max_doc: int
    bits: bytes


class FileRecord(TypedDict):
    length: int
    sha256: str


class SegmentMeta(TypedDict):
    magic: str
    format_version: int
    codec: str
    generation: int
    schema_fingerprint: str
    max_doc: int
    files: dict[str, FileRecord]


class FieldOptions(TypedDict):
    indexed: bool
    tokenized: bool
    stored: bool
    store_positions: bool
    boost: str  # The spelling, because the fingerprint depends on it.
    analyzer_name: str | None


Fields = dict[str, FieldOptions]


class Schema(TypedDict):
    format_version: int
    fields: Fields
    fingerprint: str


class SegmentEntry(TypedDict):
    segment_generation: int
    live_docs_generation: int | None
    live_docs_checksum: str | None


class Manifest(TypedDict):
    format_version: int
    schema_fingerprint: str
    commit_generation: int
    next_commit_generation: int
    next_segment_generation: int
    segments: list[SegmentEntry]


def sha256(raw: bytes) -> str:
    return hashlib.sha256(raw).hexdigest()


def read_live_docs(reader: Reader, documents: int) -> LiveDocs:
    max_doc, bits = reader.uvarint(), reader.blob()
    require(max_doc == documents, "live-docs-match-segment")
    require(len(bits) == (max_doc + 7) // 8, "live-docs-length")
    require(int.from_bytes(bits, "little").bit_length() <= max_doc, "live-docs-padding")
    return {"max_doc": max_doc, "bits": bits}


def read_segment_meta(raw: bytes) -> SegmentMeta:
    found = open_object(parse(raw), SegmentMeta.__required_keys__)
    meta: SegmentMeta = {
        "magic": string(found["magic"]),
        "format_version": _version(found["format_version"]),
        "codec": string(found["codec"]),
        "generation": _generation(found["generation"]),
        "schema_fingerprint": _fingerprint(found["schema_fingerprint"]),
        "max_doc": integer(found["max_doc"]),
        "files": mapping(closed_object(found["files"], FILE_NAMES), _file_record),
    }
    require(meta["magic"] == "MINILUCENE_SEGMENT", "segment-magic")
    require(meta["codec"] == "educational-v1", "segment-codec")
    return meta


def read_schema(raw: bytes) -> Schema:
    found = open_object(parse(raw), Schema.__required_keys__)
    version = _version(found["format_version"])
    fields = mapping(found["fields"], _field_options)
    fingerprint = string(found["fingerprint"])
    require(fields, "schema-has-fields")
    require("" not in fields, "field-name-not-empty")
    require(fingerprint == sha256(ascii_json(_with_numbers(fields))), "schema-fingerprint")
    return {"format_version": version, "fields": fields, "fingerprint": fingerprint}


def read_manifest(raw: bytes) -> Manifest:
    found = closed_object(parse(raw), Manifest.__required_keys__)
    manifest: Manifest = {
        "format_version": _version(found["format_version"]),
        "schema_fingerprint": _fingerprint(found["schema_fingerprint"]),
        "commit_generation": integer(found["commit_generation"]),
        "next_commit_generation": integer(found["next_commit_generation"]),
        "next_segment_generation": _generation(found["next_segment_generation"]),
        "segments": [_segment_entry(entry) for entry in typed(found["segments"], list)],
    }
    advances = manifest["next_commit_generation"] > manifest["commit_generation"]
    require(advances, "commit-generation-advances")
    listed = [entry["segment_generation"] for entry in manifest["segments"]]
    require(len(set(listed)) == len(listed), "segments-unique")
    reserved = all(generation < manifest["next_segment_generation"] for generation in listed)
    require(reserved, "segment-generation-reserved")
    return manifest


def write_live_docs(live_docs: LiveDocs) -> bytes:
    return write_uvarint(live_docs["max_doc"]) + write_blob(live_docs["bits"])


def write_segment_meta(meta: SegmentMeta) -> bytes:
    return ascii_json(meta)


def write_schema(schema: Schema) -> bytes:
    return ascii_json({**schema, "fields": _with_numbers(schema["fields"])})


def write_manifest(manifest: Manifest) -> bytes:
    return ascii_json(manifest)


def _version(value: object) -> int:
    require(integer(value) == 1, "format-version")
    return 1


def _generation(value: object) -> int:
    require(integer(value) > 0, "generation-positive")
    return integer(value)


def _fingerprint(value: object) -> str:
    require(value != "", "fingerprint-not-empty")
    return string(value)


def _file_record(value: object) -> FileRecord:
    found = open_object(value, FileRecord.__required_keys__)
    return {"length": integer(found["length"]), "sha256": string(found["sha256"])}


def _field_options(value: object) -> FieldOptions:
    found = closed_object(value, FieldOptions.__required_keys__)
    options: FieldOptions = {
        "indexed": typed(found["indexed"], bool),
        "tokenized": typed(found["tokenized"], bool),
        "stored": typed(found["stored"], bool),
        "store_positions": typed(found["store_positions"], bool),
        "boost": number(found["boost"]),
        "analyzer_name": nullable(found["analyzer_name"], string),
    }
    require(options["indexed"] or not options["store_positions"], "positions-need-indexed")
    require(found["boost"] > 0, "boost-positive")
    return options


def _segment_entry(value: object) -> SegmentEntry:
    defaults = {"live_docs_generation": None, "live_docs_checksum": None}
    found = closed_object(defaults | typed(value, dict), SegmentEntry.__required_keys__)
    generation = nullable(found["live_docs_generation"], _generation)
    checksum = nullable(found["live_docs_checksum"], string)
    require((generation is None) == (checksum is None), "live-docs-paired")
    require(checksum != "", "live-docs-paired")
    return {
        "segment_generation": _generation(found["segment_generation"]),
        "live_docs_generation": generation,
        "live_docs_checksum": checksum,
    }


def _with_numbers(fields: Fields) -> dict[str, object]:
    return {name: {**field, "boost": json.loads(field["boost"])} for name, field in fields.items()}
