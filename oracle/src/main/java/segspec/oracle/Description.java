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

/** An index as Lucene's API gives it. A document is its checksum, or null if it is deleted. */
record Description(
    String lucene, Map<String, String> userData, List<Segment> segments, List<Long> documents) {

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

  static Description of(Directory directory) throws IOException {
    SegmentInfos commit = SegmentInfos.readLatestCommit(directory);
    List<Segment> segments = new ArrayList<>();
    List<Long> documents = new ArrayList<>();
    try (DirectoryReader index = DirectoryReader.open(directory)) {
      for (LeafReaderContext leaf : index.leaves()) {
        SegmentReader reader = (SegmentReader) leaf.reader();
        segments.add(segment(reader));
        Bits live = reader.getLiveDocs();
        StoredFields stored = reader.storedFields();
        for (int id = 0; id < reader.maxDoc(); id++) {
          documents.add(live == null || live.get(id) ? checksum(stored.document(id)) : null);
        }
      }
    }
    String version = commit.getCommitLuceneVersion().toString();
    return new Description(version, new TreeMap<>(commit.getUserData()), segments, documents);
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
