"""A reader and writer of MiniLucene V1, after docs/formats/minilucene-v1.md."""
