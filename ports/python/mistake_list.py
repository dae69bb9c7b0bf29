"""What ports get wrong, as changes to the text of this one. `mistakes.py` applies them.

Each changes what the port answers to some request. One that is not found calls for a new vector,
not for a change here.
"""

from typing import NamedTuple


class Mistake(NamedTuple):
    name: str
    file: str
    old: str
    new: str


def at(file: str, old: str, /, **new: str) -> list[Mistake]:
    """The mistakes at one place: for each name, what stands there instead of `old`."""
    return [Mistake(name.replace("_", "-"), f"{file}.py", old, text) for name, text in new.items()]


# Every one of these shows through the subject `segment-data`.
IN_DATA_FILES = [
    # Varints
    *at(
        "primitives",
        "return value\n            shift",
        varint_cut_to_32_bits="return value % 2**32\n            shift",
        varint_signed_32_bits="return value - 2**32 * (value >> 31 == 1)\n            shift",
        varint_signed_64_bits="return value - 2**64 * (value >> 63)\n            shift",
        varint_read_as_double="return min(int(float(value)), U64_MAX)\n            shift",
    ),
    *at(
        "primitives",
        'require(shift < 63 or byte <= 1, "varint-overflow")',
        varint_unbounded="pass",
        varint_tenth_byte_unchecked='require(shift <= 63, "")',
        varint_tenth_byte_may_be_2='require(shift < 63 or byte <= 2, "")',
        varint_tenth_byte_wraps='require(shift <= 63, ""); byte &= 0x81 if shift == 63 else 0xFF',
        varint_at_most_nine_bytes='require(shift < 63, "")',
        varint_at_most_five_bytes='require(shift < 35, "")',
    ),
    *at(
        "primitives",
        "byte != 0 or shift == 0",
        varint_padding_allowed="True",
        varint_padding_seen_only_in_zero="value != 0 or shift == 0",
        varint_padding_seen_only_in_second_byte="byte != 0 or shift != 7",
        varint_padding_allowed_in_tenth_byte="byte != 0 or shift in (0, 63)",
    ),
    *at("primitives", "if byte < 0x80:", varint_ends_at_0x80="if byte <= 0x80:"),
    *at(
        "primitives",
        "byte = self.take(1)[0]",
        end_of_input_reads_as_zero="byte = self.take(1)[0] if self.at < len(self.raw) else 0",
    ),
    *at(
        "primitives",
        "while value >= 0x80:",
        writer_varint_128_in_one_byte="while value > 0x80:",
        writer_varint_127_in_two_bytes="while value >= 0x7F:",
    ),
    *at(
        "primitives",
        "out = bytearray()",
        writer_varint_cut_to_32_bits="out = bytearray(); value %= 2**32",
        writer_varint_through_double="out = bytearray(); value = min(int(float(value)), U64_MAX)",
    ),
    # Lengths and counts
    *at(
        "primitives",
        "self.take(self.uvarint())",
        length_cut_to_32_bits="self.take(self.uvarint() % 2**32)",
        length_read_as_one_byte="self.take(self.take(1)[0])",
        length_clamped_to_input="self.take(min(self.uvarint(), len(self.raw) - self.at))",
    ),
    *at(
        "primitives",
        "for _ in range(self.uvarint())]",
        count_cut_to_32_bits="for _ in range(self.uvarint() % 2**32)]",
        count_read_as_one_byte="for _ in range(self.take(1)[0])]",
        count_negative_means_empty="for _ in range((self.uvarint() + 2**63) % 2**64 - 2**63)]",
        list_stops_at_end_of_input=(
            "for _ in range(min(self.uvarint(), len(self.raw))) if self.at < len(self.raw)]"
        ),
    ),
    *at(
        "primitives",
        "reader.at == len(raw)",
        trailing_bytes_allowed="True",
        trailing_zeros_allowed="not any(raw[reader.at :])",
    ),
    *at(
        "primitives",
        "write_uvarint(len(items))",
        writer_count_in_one_byte="bytes([len(items) % 256])",
    ),
    # Text
    *at(
        "primitives",
        'raw.decode("utf-8")',
        utf8_lossy='raw.decode("utf-8", "replace")',
        utf8_surrogates_allowed='raw.decode("utf-8", "surrogatepass")',
        utf8_bom_stripped='raw.decode("utf-8-sig")',
        utf8_overlong_nul_allowed=r'raw.replace(b"\xc0\x80", b"\0").decode()',
        utf8_replacement_character_refused=r'raw.replace(b"\xef\xbf\xbd", b"\xff").decode()',
        utf8_noncharacter_refused=r'raw.replace(b"\xef\xbf\xbf", b"\xff").decode()',
    ),
    *at(
        "primitives",
        "decode_utf8(self.blob())",
        text_ends_at_nul=r'decode_utf8(self.blob()).partition("\0")[0]',
        text_trimmed='decode_utf8(self.blob()).strip(" ")',
        text_normalized='__import__("unicodedata").normalize("NFC", decode_utf8(self.blob()))',
    ),
    *at(
        "primitives",
        "write_blob(text.encode())",
        writer_text_length_in_characters="write_uvarint(len(text)) + text.encode()",
        writer_text_in_modified_utf8=r'write_blob(text.encode().replace(b"\0", b"\xc0\x80"))',
    ),
    # Postings
    *at(
        "data",
        "frequency > 0",
        frequency_unchecked="True",
        frequency_1_refused="frequency > 1",
        frequency_signed="0 < frequency < 2**63",
    ),
    *at(
        "data",
        "frequency = reader.uvarint()",
        frequency_cut_to_32_bits="frequency = reader.uvarint() % 2**32",
    ),
    *at(
        "data",
        "list(accumulate(reader.items(Reader.uvarint)))",
        positions_not_summed="reader.items(Reader.uvarint)",
        positions_summed_in_32_bits="[p % 2**32 for p in accumulate(reader.items(Reader.uvarint))]",
        positions_sum_saturates=(
            "[min(p, U64_MAX) for p in accumulate(reader.items(Reader.uvarint))]"
        ),
    ),
    *at(
        "data",
        "increasing(positions)",
        positions_may_repeat="True",
        positions_first_pair_only="increasing(positions[:2])",
        positions_last_pair_only="increasing(positions[-2:])",
        position_0_refused="increasing([0, *positions])",
        position_0_taken_for_none="increasing([p for p in positions if p])",
    ),
    *at(
        "data",
        'require(max(positions, default=0) <= U64_MAX, "positions-increase")',
        positions_sum_wraps="positions = [p % 2**64 for p in positions]",
        positions_limit_too_low='require(max(positions, default=0) < U64_MAX, "")',
        positions_limit_too_high='require(max(positions, default=0) <= 2**64, "")',
    ),
    *at(
        "data",
        "len(positions) in (0, frequency)",
        positions_count_unchecked="True",
        positions_may_be_too_few="len(positions) <= frequency",
        positions_may_be_too_many="not positions or len(positions) >= frequency",
        positions_demanded="len(positions) == frequency",
        positions_count_compared_in_32_bits="len(positions) in (0, frequency % 2**32)",
    ),
    *at(
        "data",
        "doc_id = reader.uvarint()",
        doc_id_cut_to_32_bits="doc_id = reader.uvarint() % 2**32",
        doc_id_signed="doc_id = (reader.uvarint() + 2**63) % 2**64 - 2**63",
    ),
    *at(
        "data",
        'posting["doc_id"] += before["doc_id"]',
        doc_ids_not_summed="pass",
        doc_ids_gap_plus_one='posting["doc_id"] += before["doc_id"] + 1',
    ),
    *at(
        "data",
        'require(increasing(doc_ids), "doc-ids-increase")',
        doc_ids_may_repeat="pass",
        doc_ids_first_pair_only='require(increasing(doc_ids[:2]), "")',
        doc_ids_last_pair_only='require(increasing(doc_ids[-2:]), "")',
        doc_id_0_taken_for_none='require(increasing([d for d in doc_ids if d]), "")',
        doc_ids_sum_wraps=(
            'require(increasing(doc_ids), ""); doc_ids = [d % 2**64 for d in doc_ids]'
        ),
        empty_posting_list_refused='require(doc_ids and increasing(doc_ids), "")',
    ),
    *at(
        "data",
        "doc_id < max_doc for doc_id in doc_ids",
        doc_id_unbounded="True for doc_id in doc_ids",
        doc_id_may_be_max_doc="doc_id <= max_doc for doc_id in doc_ids",
        doc_id_of_last_document_refused="doc_id < max_doc - 1 for doc_id in doc_ids",
        doc_id_bound_on_first_only="doc_id < max_doc for doc_id in doc_ids[:1]",
        doc_id_bound_on_gaps="b - a < max_doc for a, b in pairwise([0, *doc_ids])",
        doc_id_bound_skipped_without_documents="doc_id < max_doc for doc_id in doc_ids if max_doc",
    ),
    *at(
        "data",
        '[b - a for a, b in pairwise([0, *posting["positions"]])]',
        writer_positions_not_as_gaps='posting["positions"]',
    ),
    *at(
        "data",
        'previous = posting["doc_id"]',
        writer_doc_ids_not_as_gaps="pass",
        writer_doc_gap_from_last_gap='previous = posting["doc_id"] - previous',
    ),
    *at(
        "data",
        'write_uvarint(posting["term_frequency"])',
        writer_frequency_from_positions="write_uvarint(len(gaps) or 1)",
    ),
    # Stored documents
    *at(
        "data",
        "minimal_json(document) == raw",
        stored_any_spelling="True",
        stored_spelling_by_length="len(minimal_json(document)) == len(raw)",
        stored_space_around_allowed="minimal_json(document) == raw.strip()",
        stored_upper_case_hex_allowed="minimal_json(document).lower() == raw.lower()",
        stored_escaped_slash_allowed=r'minimal_json(document) in (raw, raw.replace(b"\\/", b"/"))',
        stored_empty_document_refused="document and minimal_json(document) == raw",
        stored_empty_key_refused='"" not in document and minimal_json(document) == raw',
        stored_empty_value_refused="all(document.values()) and minimal_json(document) == raw",
    ),
    *at(
        "data",
        "mapping(parse(raw), string)",
        stored_null_allowed="mapping(parse(raw), lambda v: v if v is None else string(v))",
        stored_number_allowed="mapping(parse(raw), lambda v: v if type(v) is int else string(v))",
        stored_nesting_allowed="mapping(parse(raw), lambda v: v if type(v) is dict else string(v))",
        stored_null_document_allowed='None if raw == b"null" else mapping(parse(raw), string)',
        stored_array_allowed='[] if raw == b"[]" else mapping(parse(raw), string)',
    ),
    *at(
        "data",
        "raw = reader.blob()",
        stored_no_bytes_means_empty='raw = reader.blob() or b"{}"',
        stored_bom_skipped=r'raw = reader.blob().removeprefix(b"\xef\xbb\xbf")',
    ),
    *at(
        "jsontext",
        'json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":")).encode()',
        json_all_in_ascii="ascii_json(value)",
        json_with_spaces="json.dumps(value, ensure_ascii=False, sort_keys=True).encode()",
        json_keys_unsorted='json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()',
    ),
    *at(
        "jsontext",
        "value, ensure_ascii=False, sort_keys=True",
        **{
            name: f"{{k: value[k] for k in sorted(value, key=lambda k: {key})}}, ensure_ascii=False"
            for name, key in {
                "json_keys_in_utf16_order": 'k.encode("utf-16-be")',
                "json_keys_case_folded": "(k.lower(), k)",
                "json_keys_integers_first": "(0, int(k)) if k.isdecimal() else (1, k)",
                "json_keys_sorted_once_escaped": "json.dumps(k, ensure_ascii=False)[1:-1]",
                "json_keys_sorted_with_quote": "k + chr(34)",
            }.items()
        },
    ),
    *at(
        "jsontext",
        ".encode()\n\n\ndef ascii_json",
        **{
            name: f".replace({right!r}, {wrong!r}).encode()\n\n\ndef ascii_json"
            for name, (right, wrong) in {
                "json_escapes_slash": ("/", r"\/"),
                "json_escapes_less_than": ("<", r"\u003c"),
                "json_escapes_ampersand": ("&", r"\u0026"),
                "json_escapes_apostrophe": ("'", r"\u0027"),
                "json_escapes_delete": ("\x7f", r"\u007f"),
                "json_escapes_next_line": ("\x85", r"\u0085"),
                "json_escapes_line_separator": ("\u2028", r"\u2028"),
                "json_backspace_in_hex": (r"\b", r"\u0008"),
                "json_form_feed_in_hex": (r"\f", r"\u000c"),
                "json_hex_in_upper_case": (r"\u001f", r"\u001F"),
            }.items()
        },
    ),
    # Norms
    *at(
        "data",
        "len(lengths) == max_doc",
        norms_count_unchecked="True",
        norms_may_be_too_few="len(lengths) <= max_doc",
        norms_may_be_too_many="len(lengths) >= max_doc",
        norms_may_be_empty="len(lengths) in (0, max_doc)",
    ),
    *at(
        "data",
        "lengths = reader.items(Reader.uvarint)",
        norms_cut_to_32_bits="lengths = [n % 2**32 for n in reader.items(Reader.uvarint)]",
    ),
    *at(
        "data",
        "increasing(names)",
        norms_order_unchecked="True",
        norms_may_repeat="names == sorted(names)",
        norms_only_unique="len(set(names)) == len(names)",
        norms_first_pair_only="increasing(names[:2])",
        norms_last_pair_only="increasing(names[-2:])",
        norms_in_utf16_order='increasing([name.encode("utf-16-be") for name in names])',
        norms_case_folded="increasing([name.lower() for name in names])",
        norms_shortest_first="increasing([(len(name), name) for name in names])",
        norms_empty_name_refused='increasing(["", *names])',
        norms_without_fields_refused="names and increasing(names)",
    ),
    # Terms
    *at(
        "data",
        '(term["field"], term["term"]) for',
        terms_in_utf16_order='(term["field"], term["term"].encode("utf-16-be")) for',
        term_fields_in_utf16_order='(term["field"].encode("utf-16-be"), term["term"]) for',
        terms_in_signed_byte_order='(term["field"], [b ^ 128 for b in term["term"].encode()]) for',
        terms_case_folded='(term["field"], term["term"].lower()) for',
        terms_shortest_first='(term["field"], len(term["term"]), term["term"]) for',
        terms_compared_up_to_nul=r'(term["field"], term["term"].partition("\0")[0]) for',
        terms_in_numeric_order=(
            '(term["field"], t.zfill(20) if (t := term["term"]).isdecimal() else t) for'
        ),
        terms_joined='term["field"] + term["term"] for',
        terms_joined_by_colon='term["field"] + ":" + term["term"] for',
        terms_joined_by_nul=r'term["field"] + "\0" + term["term"] for',
        terms_by_term_then_field='(term["term"], term["field"]) for',
        terms_by_term_alone='term["term"] for',
    ),
    *at(
        "data",
        "increasing(keys)",
        terms_order_unchecked="True",
        terms_may_repeat="keys == sorted(keys)",
        terms_first_pair_only="increasing(keys[:2])",
        terms_last_pair_only="increasing(keys[-2:])",
        terms_order_within_field_only="all(a[0] != b[0] or a < b for a, b in pairwise(keys))",
        terms_either_part_greater="all(a[0] < b[0] or a[1] < b[1] for a, b in pairwise(keys))",
        empty_term_refused="increasing(keys) and all(term for _, term in keys)",
        empty_dictionary_refused="keys and increasing(keys)",
    ),
    *at(
        "data",
        'require(offset == slices.at, "postings-contiguous")',
        offset_ignored="pass",
        offset_may_leave_a_gap='require(offset >= slices.at, ""); slices.at = offset',
        offset_may_overlap='require(offset <= slices.at, ""); slices.at = offset',
        offset_of_first_term_unchecked='require(slices.at in (0, offset), ""); slices.at = offset',
        offset_cut_to_32_bits='require(offset % 2**32 == slices.at, "")',
    ),
    *at(
        "data",
        "read_all(slices.take(length), lambda r: read_postings(r, max_doc))",
        slice_length_ignored="read_postings(slices, max_doc)",
        slice_may_have_bytes_left="read_postings(Reader(slices.take(length)), max_doc)",
        slice_length_cut_to_32_bits=(
            "read_all(slices.take(length % 2**32), lambda r: read_postings(r, max_doc))"
        ),
        slice_of_no_bytes_means_empty=(
            'read_all(slices.take(length) or b"\\0", lambda r: read_postings(r, max_doc))'
        ),
    ),
    *at(
        "data",
        "slices.at == len(postings_bin)",
        postings_may_have_bytes_left="True",
        postings_unchecked_without_terms="not terms or slices.at == len(postings_bin)",
    ),
    *at(
        "data",
        "write_uvarint(len(postings_bin))",
        writer_offset_always_0="write_uvarint(0)",
        writer_offset_in_one_byte="bytes([len(postings_bin) % 256])",
    ),
    *at(
        "data",
        'write_items(data["terms"], write_term)',
        writer_drops_empty_terms=(
            'write_items([t for t in data["terms"] if t["postings"]], write_term)'
        ),
        writer_sorts_terms_in_utf16=(
            'write_items(sorted(data["terms"], key=lambda t: '
            '(t["field"], t["term"].encode("utf-16-be"))), write_term)'
        ),
    ),
    # The files together
    *at(
        "data",
        'read_all(file(files, "stored.bin"), read_stored)',
        stored_file_may_have_bytes_left='read_stored(Reader(file(files, "stored.bin")))',
    ),
    *at(
        "data",
        'read_all(file(files, "norms.bin"), lambda r: read_norms(r, len(stored)))',
        norms_file_may_have_bytes_left='read_norms(Reader(file(files, "norms.bin")), len(stored))',
    ),
    *at(
        "data",
        "read_all(terms_bin, lambda r: r.items(read_term))",
        terms_file_may_have_bytes_left="Reader(terms_bin).items(read_term)",
    ),
    *at(
        "data",
        'file(files, "postings.bin")',
        missing_postings_file_means_empty='files.get("postings.bin", b"")',
    ),
    *at("data", "name in files", empty_file_taken_for_missing="files.get(name)"),
    *at(
        "data",
        'all(term["field"] in with_norms for term in terms)',
        norms_cover_unchecked="True",
        norms_cover_first_term_only='all(term["field"] in with_norms for term in terms[:1])',
        norms_cover_last_term_only='all(term["field"] in with_norms for term in terms[-1:])',
        norms_cover_by_count='len({term["field"] for term in terms}) <= len(with_norms)',
        norms_cover_skipped_without_norms='all(t["field"] in with_norms for t in terms if norms)',
        norms_without_terms_refused='{term["field"] for term in terms} == with_norms',
        segment_without_documents_refused='stored and all(t["field"] in with_norms for t in terms)',
    ),
]

IN_METADATA = [
    # Live docs
    *at("metadata", "max_doc == documents", live_docs_of_any_segment="True"),
    *at(
        "metadata",
        "len(bits) == (max_doc + 7) // 8",
        live_docs_may_be_too_long="len(bits) >= (max_doc + 7) // 8",
        live_docs_may_be_too_short="len(bits) <= (max_doc + 7) // 8",
        live_docs_length_rounded_wrongly="len(bits) == max_doc // 8 + 1",
    ),
    *at(
        "metadata",
        'int.from_bytes(bits, "little").bit_length() <= max_doc',
        live_docs_padding_unchecked="True",
        live_docs_one_bit_too_many='int.from_bytes(bits, "little").bit_length() <= max_doc + 1',
        live_docs_full_last_byte_refused="not bits or bits[-1] >> max_doc % 8 == 0",
    ),
    # JSON
    *at("jsontext", ", parse_constant=_refuse", json_nan_allowed=""),
    *at("jsontext", "parse_int=_whole, ", json_negative_integers_allowed=""),
    *at(
        "jsontext",
        "text = decode_utf8(raw)",
        json_bom_skipped=r'text = decode_utf8(raw).removeprefix("\ufeff")',
        json_lossy_utf8='text = raw.decode(errors="replace")',
    ),
    *at(
        "jsontext",
        "json.loads(text, ",
        json_first_of_equal_keys="json.loads(text, object_pairs_hook=lambda p: dict(p[::-1]), ",
        json_control_characters_allowed="json.loads(text, strict=False, ",
    ),
    *at(
        "jsontext",
        "whole = typed(value, int)",
        json_true_is_1="whole = 1 if value is True else typed(value, int)",
        json_fraction_in_integer="whole = 1 if repr(value) == '1.0' else typed(value, int)",
        json_integer_through_double="whole = int(float(typed(value, int)))",
    ),
    *at(
        "jsontext",
        "whole <= U64_MAX",
        json_integer_unbounded="True",
        json_integer_signed="whole < 2**63",
    ),
    *at(
        "jsontext",
        "return repr(value)",
        boost_always_with_fraction="return repr(float(value))",
        boost_never_with_zero_fraction='return repr(value).removesuffix(".0")',
    ),
    *at(
        "jsontext",
        "ensure_ascii=True",
        metadata_not_in_ascii="ensure_ascii=False",
    ),
    *at(
        "jsontext",
        ".encode()\n\n\ndef parse",
        metadata_delete_not_escaped=".replace('\\\\u007f', '\\x7f').encode()\n\n\ndef parse",
        boost_exponent_of_one_digit=".replace('e-0', 'e-').encode()\n\n\ndef parse",
    ),
    *at("jsontext", "len(found) == len(keys)", unknown_keys_ignored_everywhere="True"),
    # Each metadata file
    *at(
        "metadata",
        "open_object(parse(raw), SegmentMeta",
        segment_unknown_key_refused="closed_object(parse(raw), SegmentMeta",
    ),
    *at(
        "metadata",
        "open_object(value, FileRecord",
        file_record_unknown_key_refused="closed_object(value, FileRecord",
    ),
    *at("metadata", 'meta["magic"] == "MINILUCENE_SEGMENT"', magic_unchecked="True"),
    *at("metadata", 'meta["codec"] == "educational-v1"', codec_unchecked="True"),
    *at(
        "metadata",
        "integer(value) == 1",
        newer_version_allowed="integer(value) >= 1",
        version_0_allowed="integer(value) <= 1",
    ),
    *at("metadata", "integer(value) > 0", generation_0_allowed="True"),
    *at("metadata", 'value != ""', empty_fingerprint_allowed="True"),
    *at("metadata", "require(fields, ", schema_without_fields_allowed="require(True, "),
    *at("metadata", '"" not in fields', empty_field_name_allowed="True"),
    *at(
        "metadata",
        "fingerprint == sha256",
        fingerprint_in_any_case="fingerprint.lower() == sha256",
    ),
    *at(
        "metadata",
        'found["boost"] > 0',
        boost_0_allowed='found["boost"] >= 0',
        boost_below_1_refused='found["boost"] >= 1',
    ),
    *at("metadata", 'options["indexed"] or not', positions_without_index_allowed="True or"),
    *at(
        "metadata",
        '> manifest["commit_generation"]',
        next_commit_may_be_this_one='>= manifest["commit_generation"]',
        next_commit_must_be_one_more='== manifest["commit_generation"] + 1',
    ),
    *at(
        "metadata",
        "len(set(listed)) == len(listed)",
        segments_unique_among_neighbours="all(a != b for a, b in zip(listed, listed[1:]))",
        segments_must_be_sorted="sorted(set(listed)) == listed",
    ),
    *at(
        "metadata",
        "for generation in listed)",
        reserved_checked_on_last_only="for generation in listed[-1:])",
    ),
    *at("metadata", "generation < manifest", next_segment_may_be_listed="generation <= manifest"),
    *at("metadata", "defaults | typed(value, dict)", live_docs_keys_demanded="value"),
    *at(
        "metadata",
        "(generation is None) == (checksum is None)",
        checksum_without_live_docs_allowed="generation is None or checksum is not None",
    ),
    *at(
        "metadata",
        "ascii_json(manifest)",
        writer_manifest_ends_in_newline=r'ascii_json(manifest) + b"\n"',
    ),
    # Folders
    *at("folders", "seg_{generation:06}", folder_name_of_six_digits="seg_{generation % 10**6:06}"),
    *at("folders", "live_{generation:06}", live_docs_name_unpadded="live_{generation}"),
    *at("folders", 'record["length"] == len(file(files, name))', file_length_unchecked="True"),
    *at(
        "folders",
        'record["sha256"] ==',
        file_checksum_unchecked="True or",
        file_checksum_in_any_case='record["sha256"].lower() ==',
    ),
    *at("folders", 'meta["max_doc"] == len', max_doc_may_be_too_high='meta["max_doc"] >= len'),
    *at("folders", 'manifest["schema_fingerprint"] ==', manifest_of_any_schema="True or"),
    *at("folders", 'meta["schema_fingerprint"] ==', segment_of_any_schema="True or"),
    *at("folders", 'meta["generation"] ==', segment_in_any_folder="True or"),
    *at("folders", 'entry["live_docs_checksum"] ==', live_docs_checksum_unchecked="True or"),
    *at(
        "folders",
        'for entry in manifest["segments"]]',
        segments_read_in_folder_order=(
            'for entry in sorted(manifest["segments"], key=lambda e: e["segment_generation"])]'
        ),
    ),
    *at(
        "folders",
        "document.keys() <= stored",
        unstored_field_allowed="document.keys() <= fields.keys()",
    ),
    *at(
        "folders",
        "== indexed",
        norms_may_lack_an_indexed_field="<= indexed",
    ),
    *at(
        "folders",
        'bool(posting["positions"]) == wanted',
        unwanted_positions_allowed='bool(posting["positions"]) >= wanted',
        wanted_positions_may_be_missing='bool(posting["positions"]) <= wanted',
    ),
]
