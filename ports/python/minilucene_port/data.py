"""The four data files of a segment."""

from itertools import accumulate, pairwise
from typing import TypedDict

from .jsontext import mapping, minimal_json, parse, string
from .primitives import (
    U64_MAX,
    Reader,
    increasing,
    read_all,
    require,
    write_blob,
    write_items,
    write_text,
    write_uvarint,
)

FILE_NAMES = ("terms.bin", "postings.bin", "stored.bin", "norms.bin")

Files = dict[str, bytes]
Document = dict[str, str]


class Posting(TypedDict):
    doc_id: int
    term_frequency: int
    positions: list[int]


class Term(TypedDict):
    field: str
    term: str
    postings: list[Posting]


class FieldNorms(TypedDict):
    field: str
    lengths: list[int]


class SegmentData(TypedDict):
    stored: list[Document]
    norms: list[FieldNorms]
    terms: list[Term]


def file(files: Files, name: str) -> bytes:
    require(name in files, "missing-file")
    return files[name]


def read_posting(reader: Reader) -> Posting:
    doc_id = reader.uvarint()
    frequency = reader.uvarint()
    positions = list(accumulate(reader.items(Reader.uvarint)))
    require(frequency > 0, "frequency-positive")
    require(increasing(positions), "positions-increase")
    # Python's sums never wrap, so the limit needs a check of its own.
    require(max(positions, default=0) <= U64_MAX, "positions-increase")
    require(len(positions) in (0, frequency), "positions-match-frequency")
    return {"doc_id": doc_id, "term_frequency": frequency, "positions": positions}


def read_postings(reader: Reader, max_doc: int) -> list[Posting]:
    postings = reader.items(read_posting)
    for before, posting in pairwise(postings):
        posting["doc_id"] += before["doc_id"]
    doc_ids = [posting["doc_id"] for posting in postings]
    require(increasing(doc_ids), "doc-ids-increase")
    # This bounds the sums too, since `max_doc` has 64 bits.
    require(all(doc_id < max_doc for doc_id in doc_ids), "doc-id-in-segment")
    return postings


def read_document(reader: Reader) -> Document:
    raw = reader.blob()
    document = mapping(parse(raw), string)
    require(minimal_json(document) == raw, "stored-canonical")
    return document


def read_stored(reader: Reader) -> list[Document]:
    return reader.items(read_document)


def read_field_norms(reader: Reader, max_doc: int) -> FieldNorms:
    field = reader.text()
    lengths = reader.items(Reader.uvarint)
    require(len(lengths) == max_doc, "norms-cover-documents")
    return {"field": field, "lengths": lengths}


def read_norms(reader: Reader, max_doc: int) -> list[FieldNorms]:
    norms = reader.items(lambda r: read_field_norms(r, max_doc))
    names = [entry["field"] for entry in norms]
    require(increasing(names), "norms-sorted")
    return norms


def read_terms(terms_bin: bytes, postings_bin: bytes, max_doc: int) -> list[Term]:
    # The slices are contiguous, so one cursor walks through them all.
    slices = Reader(postings_bin)

    def read_term(reader: Reader) -> Term:
        field, term = reader.text(), reader.text()
        offset, length = reader.uvarint(), reader.uvarint()
        require(offset == slices.at, "postings-contiguous")
        postings = read_all(slices.take(length), lambda r: read_postings(r, max_doc))
        return {"field": field, "term": term, "postings": postings}

    terms = read_all(terms_bin, lambda r: r.items(read_term))
    require(slices.at == len(postings_bin), "postings-contiguous")
    keys = [(term["field"], term["term"]) for term in terms]
    require(increasing(keys), "terms-sorted")
    return terms


def read_segment_data(files: Files) -> SegmentData:
    stored = read_all(file(files, "stored.bin"), read_stored)
    norms = read_all(file(files, "norms.bin"), lambda r: read_norms(r, len(stored)))
    terms = read_terms(file(files, "terms.bin"), file(files, "postings.bin"), len(stored))
    with_norms = {entry["field"] for entry in norms}
    require(all(term["field"] in with_norms for term in terms), "norms-cover-fields")
    return {"stored": stored, "norms": norms, "terms": terms}


def write_posting(posting: Posting, previous_doc_id: int = 0) -> bytes:
    gaps = [b - a for a, b in pairwise([0, *posting["positions"]])]
    return (
        write_uvarint(posting["doc_id"] - previous_doc_id)
        + write_uvarint(posting["term_frequency"])
        + write_items(gaps, write_uvarint)
    )


def write_postings(postings: list[Posting]) -> bytes:
    out = bytearray(write_uvarint(len(postings)))
    previous = 0
    for posting in postings:
        out += write_posting(posting, previous)
        previous = posting["doc_id"]
    return bytes(out)


def write_document(document: Document) -> bytes:
    return write_blob(minimal_json(document))


def write_stored(stored: list[Document]) -> bytes:
    return write_items(stored, write_document)


def write_field_norms(norms: FieldNorms) -> bytes:
    return write_text(norms["field"]) + write_items(norms["lengths"], write_uvarint)


def write_norms(norms: list[FieldNorms]) -> bytes:
    return write_items(norms, write_field_norms)


def write_segment_data(data: SegmentData) -> Files:
    postings_bin = bytearray()

    def write_term(term: Term) -> bytes:
        encoded = write_postings(term["postings"])
        place = write_uvarint(len(postings_bin)) + write_uvarint(len(encoded))
        postings_bin.extend(encoded)
        return write_text(term["field"]) + write_text(term["term"]) + place

    terms_bin = write_items(data["terms"], write_term)
    return {
        "terms.bin": terms_bin,
        "postings.bin": bytes(postings_bin),
        "stored.bin": write_stored(data["stored"]),
        "norms.bin": write_norms(data["norms"]),
    }
