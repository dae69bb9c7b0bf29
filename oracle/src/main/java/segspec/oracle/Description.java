package segspec.oracle;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.zip.CRC32;
import org.apache.lucene.document.Document;
import org.apache.lucene.index.*;
import org.apache.lucene.search.Sort;
import org.apache.lucene.store.Directory;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.BytesRef;

/**
 * An index as Lucene's API gives it. A stored document is its checksum, or null if it is deleted,
 * for up to {@link #LISTED} documents. All else is a digest, under its field's name and its kind.
 */
record Description(
    String lucene,
    Map<String, String> userData,
    List<Segment> segments,
    List<Long> documents,
    Map<String, Long> counts,
    List<Map<String, Long>> digests) {
  static final int LISTED = 1000;

  record Segment(
      String name,
      String codec,
      int documents,
      int deleted,
      int softDeleted,
      Set<String> files,
      List<String> sort,
      List<Field> fields) {}

  record Field(
      String name,
      int number,
      int indexOptions,
      String docValues,
      long docValuesGeneration,
      boolean omitsNorms,
      boolean hasPayloads,
      boolean marksSoftDeletes,
      int pointDimensions,
      int vectorDimensions,
      Map<String, String> attributes) {}

  private interface Walk {
    void into(Digest digest) throws Exception;
  }

  static Description of(Directory directory) throws Exception {
    SegmentInfos commit = SegmentInfos.readLatestCommit(directory);
    List<Segment> segments = new ArrayList<>();
    List<Long> documents = new ArrayList<>();
    List<Map<String, Long>> digests = new ArrayList<>();
    Map<String, Long> counts = new TreeMap<>();
    List.of("terms", "postings", "tokens", "points", "vectors").forEach(it -> counts.put(it, 0L));
    try (DirectoryReader index = DirectoryReader.open(directory)) {
      for (LeafReaderContext leaf : index.leaves()) {
        SegmentReader reader = (SegmentReader) leaf.reader();
        segments.add(segment(reader));
        digests.add(digests(reader, counts));
        Bits live = reader.getLiveDocs();
        StoredFields stored = reader.storedFields();
        for (int id = 0; id < reader.maxDoc() && documents.size() < LISTED; id++) {
          documents.add(live == null || live.get(id) ? checksum(stored.document(id)) : null);
        }
      }
    }
    String version = commit.getCommitLuceneVersion().toString();
    Map<String, String> userData = new TreeMap<>(commit.getUserData());
    return new Description(version, userData, segments, documents, counts, digests);
  }

  private static Map<String, Long> digests(SegmentReader reader, Map<String, Long> counts)
      throws Exception {
    Map<String, Walk> walks = new TreeMap<>();
    walks.put("term vectors", digest -> Inverted.termVectors(reader, digest));
    for (FieldInfo field : reader.getFieldInfos()) {
      Terms terms = reader.terms(field.name);
      if (terms != null) {
        counts.merge("terms", terms.size(), Long::sum);
        counts.merge("postings", terms.getSumDocFreq(), Long::sum);
        counts.merge("tokens", terms.getSumTotalTermFreq(), Long::sum);
        walks.put(field.name + ": postings", digest -> Inverted.scan(terms, digest));
        walks.put(field.name + ": seeks", digest -> Inverted.seeks(terms, digest));
        walks.put(field.name + ": advances", digest -> Inverted.advances(terms, digest));
      }
      if (field.hasNorms()) {
        SortedNumericDocValues norms = DocValues.singleton(reader.getNormValues(field.name));
        walks.put(field.name + ": norms", digest -> Columns.numbers(norms, digest));
      }
      if (field.getDocValuesType() != DocValuesType.NONE) {
        walks.put(field.name + ": doc values", digest -> Columns.docValues(reader, field, digest));
      }
      PointValues points = reader.getPointValues(field.name);
      if (points != null) {
        counts.merge("points", points.size(), Long::sum);
        walks.put(field.name + ": points", digest -> Columns.points(points, digest));
      }
      if (field.hasVectorValues()) {
        walks.put(
            field.name + ": vectors",
            digest -> counts.merge("vectors", (long) Columns.vectors(reader, field, digest), Long::sum));
      }
    }
    Map<String, Long> digests = new TreeMap<>();
    for (var walk : walks.entrySet()) {
      Digest digest = new Digest();
      walk.getValue().into(digest);
      digests.put(walk.getKey(), digest.value());
    }
    return digests;
  }

  private static Segment segment(SegmentReader reader) throws IOException {
    SegmentCommitInfo segment = reader.getSegmentInfo();
    Sort sort = segment.info.getIndexSort();
    List<Field> fields = new ArrayList<>();
    reader.getFieldInfos().forEach(info -> fields.add(field(info)));
    return new Segment(
        segment.info.name,
        segment.info.getCodec().getName(),
        segment.info.maxDoc(),
        segment.getDelCount(),
        segment.getSoftDelCount(),
        new TreeSet<>(segment.files()),
        sort == null ? List.of() : Arrays.stream(sort.getSort()).map(it -> it.getField()).toList(),
        fields);
  }

  private static Field field(FieldInfo info) {
    return new Field(
        info.name,
        info.number,
        info.getIndexOptions().ordinal(),
        info.getDocValuesType().name().toLowerCase(Locale.ROOT),
        info.getDocValuesGen(),
        info.omitsNorms(),
        info.hasPayloads(),
        info.isSoftDeletesField(),
        info.getPointDimensionCount(),
        info.getVectorDimension(),
        new TreeMap<>(info.attributes()));
  }

  /** The CRC-32 of a line for each value, which has its field, its type and its spelling. */
  private static long checksum(Document document) {
    CRC32 checksum = new CRC32();
    for (IndexableField field : document) {
      checksum.update((field.name() + " " + spelling(field) + "\n").getBytes(StandardCharsets.UTF_8));
    }
    return checksum.getValue();
  }

  private static String spelling(IndexableField field) {
    Number number = field.numericValue();
    BytesRef bytes = field.binaryValue();
    if (number instanceof Float value) {
      return "float " + Integer.toHexString(Float.floatToRawIntBits(value));
    } else if (number instanceof Double value) {
      return "double " + Long.toHexString(Double.doubleToRawLongBits(value));
    } else if (number != null) {
      return (number instanceof Long ? "long " : "int ") + number;
    } else if (bytes != null) {
      return "binary " + HexFormat.of().formatHex(bytes.bytes, bytes.offset, bytes.offset + bytes.length);
    }
    return "text " + field.stringValue();
  }
}
