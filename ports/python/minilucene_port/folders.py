"""Segments and indexes, and the rules that tie their files together.

A folder is a dict of files by path. The writers trust the checksums in their values.
"""

from typing import TypedDict

from . import metadata
from .data import Files, SegmentData, file, read_segment_data, write_segment_data
from .metadata import Fields, LiveDocs, Manifest, Schema, SegmentEntry, SegmentMeta, sha256
from .primitives import read_all, require


class Segment(TypedDict):
    meta: SegmentMeta
    data: SegmentData
    live_docs: LiveDocs | None


class Index(TypedDict):
    schema: Schema
    manifest: Manifest
    segments: list[Segment]


def segment_folder(generation: int) -> str:
    return f"segments/seg_{generation:06}/"


def live_docs_name(generation: int) -> str:
    return f"live_{generation:06}.bin"


def read_segment(files: Files) -> Segment:
    """A segment on its own. Only a manifest can say which live-docs file is in force."""
    meta = metadata.read_segment_meta(file(files, "segment.json"))
    for name, record in meta["files"].items():
        require(record["length"] == len(file(files, name)), "file-length")
        require(record["sha256"] == sha256(file(files, name)), "file-checksum")
    data = read_segment_data(files)
    require(meta["max_doc"] == len(data["stored"]), "max-doc-matches-stored")
    return {"meta": meta, "data": data, "live_docs": None}


def read_index(files: Files) -> Index:
    schema = metadata.read_schema(file(files, "schema.json"))
    manifest = metadata.read_manifest(file(files, "manifest.json"))
    require(manifest["schema_fingerprint"] == schema["fingerprint"], "schema-fingerprint")
    segments = [_read_listed(files, entry, schema) for entry in manifest["segments"]]
    return {"schema": schema, "manifest": manifest, "segments": segments}


def write_segment(segment: Segment) -> Files:
    meta = metadata.write_segment_meta(segment["meta"])
    return {"segment.json": meta, **write_segment_data(segment["data"])}


def write_index(index: Index) -> Files:
    files = {
        "schema.json": metadata.write_schema(index["schema"]),
        "manifest.json": metadata.write_manifest(index["manifest"]),
    }
    for entry, segment in zip(index["manifest"]["segments"], index["segments"], strict=True):
        own = write_segment(segment)
        generation, live_docs = entry["live_docs_generation"], segment["live_docs"]
        if generation is not None and live_docs is not None:
            own[live_docs_name(generation)] = metadata.write_live_docs(live_docs)
        folder = segment_folder(entry["segment_generation"])
        files |= {folder + name: raw for name, raw in own.items()}
    return files


def _read_listed(files: Files, entry: SegmentEntry, schema: Schema) -> Segment:
    folder = segment_folder(entry["segment_generation"])
    own = {path.removeprefix(folder): raw for path, raw in files.items() if path.startswith(folder)}
    segment = read_segment(own)
    meta = segment["meta"]
    require(meta["generation"] == entry["segment_generation"], "generation-matches-folder")
    require(meta["schema_fingerprint"] == schema["fingerprint"], "schema-fingerprint")
    _check_fields(segment["data"], schema["fields"])
    if entry["live_docs_generation"] is not None:
        raw = file(own, live_docs_name(entry["live_docs_generation"]))
        require(entry["live_docs_checksum"] == sha256(raw), "file-checksum")
        segment["live_docs"] = read_all(raw, lambda r: metadata.read_live_docs(r, meta["max_doc"]))
    return segment


def _check_fields(data: SegmentData, fields: Fields) -> None:
    rule = "fields-match-schema"
    stored = {name for name, options in fields.items() if options["stored"]}
    indexed = {name for name, options in fields.items() if options["indexed"]}
    require(all(document.keys() <= stored for document in data["stored"]), rule)
    require({entry["field"] for entry in data["norms"]} == indexed, rule)
    for term in data["terms"]:
        # The field has norms, so by now it is known to be in the schema.
        wanted = fields[term["field"]]["store_positions"]
        require(all(bool(posting["positions"]) == wanted for posting in term["postings"]), rule)
