package segspec.oracle;

import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.lucene.codecs.Codec;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.store.Directory;
import org.apache.lucene.util.BytesRef;

/** Seeded indexes that between them reach each encoding. */
final class Indexes {
  interface Kind {
    void write(Directory directory) throws Exception;
  }

  private static final String[] WORDS = {"fox", "dog", "über", "лиса", "狐", "🦊", "quick", "lazy"};
  private static final long[] UNITS = {1, 1000, 3_600_000, 86_400_000};
  private static final double[] EDGES = {
    -1, 0, -0.0, 124, 125, 126, 0.5, -0.5, 0.1, -0.1, 1e300, Double.NaN, Double.NEGATIVE_INFINITY
  };

  private final Random random;

  Indexes(long seed) {
    random = new Random(seed);
  }

  Map<String, Kind> kinds() {
    return new TreeMap<>(
        Map.of("plain", this::plain, "compound", this::compound, "sorted", this::sorted));
  }

  /** One segment in LZ4, whose large documents end chunks of each shape. */
  private void plain(Directory directory) throws Exception {
    Map<Integer, Integer> large = Map.of(150, 200_000, 300, 50_000, 301, 40_000, 302, 90_000);
    try (IndexWriter writer = new IndexWriter(directory, config(false))) {
      for (int id = 0; id < 450; id++) {
        writer.addDocument(document(id, large.getOrDefault(id, 0)));
      }
    }
  }

  /** Three segments in DEFLATE, with deletions, updates and an older commit. */
  private void compound(Directory directory) throws Exception {
    IndexWriterConfig config = config(true).setCodec(bestCompression()).setSoftDeletesField("gone");
    config.setIndexDeletionPolicy(NoDeletionPolicy.INSTANCE);
    Map<Integer, Integer> large = Map.of(20, 1_100_000, 40, 500_000);
    try (IndexWriter writer = new IndexWriter(directory, config)) {
      for (int id = 0; id < 200; id++) {
        writer.addDocument(document(id, large.getOrDefault(id, 0)));
        if (id % 70 == 69) {
          writer.flush();
        }
      }
      writer.deleteDocuments(id(3));
      writer.commit();
      writer.deleteDocuments(id(63), id(64), id(69), id(199));
      writer.updateNumericDocValue(id(5), "rank", -5);
      writer.updateDocValues(id(80), new NumericDocValuesField("gone", 1));
      writer.setLiveCommitData(Map.of("history", "second", "ключ", "🦊").entrySet());
    }
  }

  /** Sorted by a key of each kind, and with no stored values. */
  private void sorted(Directory directory) throws Exception {
    SortField[] keys = {
      missing(new SortField("a", SortField.Type.INT), -7),
      missing(new SortField("b", SortField.Type.LONG, true), 1L << 40),
      missing(new SortField("c", SortField.Type.STRING), SortField.STRING_FIRST),
      new SortField("d", SortField.Type.DOUBLE),
      missing(new SortedNumericSortField("e", SortField.Type.FLOAT, true), 1.5f),
      missing(new SortedSetSortField("f", false, SortedSetSelector.Type.MAX), SortField.STRING_LAST)
    };
    try (IndexWriter writer = new IndexWriter(directory, config(true).setIndexSort(new Sort(keys)))) {
      for (int id = 0; id < 5; id++) {
        Document document = new Document();
        document.add(new NumericDocValuesField("a", random.nextInt(3)));
        document.add(new SortedDocValuesField("c", new BytesRef(word())));
        document.add(new SortedNumericDocValuesField("e", id));
        document.add(new SortedSetDocValuesField("f", new BytesRef(word())));
        writer.addDocument(document);
      }
    }
  }

  private Document document(int id, int padding) {
    Document document = new Document();
    if (id % 50 == 7) {
      return document;
    }
    FieldType body = new FieldType(TextField.TYPE_STORED);
    body.setStoreTermVectors(true);
    body.setStoreTermVectorPositions(true);
    body.setIndexOptions(IndexOptions.DOCS_AND_FREQS_AND_POSITIONS_AND_OFFSETS);
    document.add(new StringField("id", id(id).text(), Field.Store.YES));
    document.add(new Field("body", word() + " " + word() + " " + word(), body));
    document.add(new NumericDocValuesField("rank", id));
    document.add(storedValue(id));
    if (id % 10 == 0) {
      document.add(new StoredField("_source", new BytesRef("{\"id\":\n" + id + "}")));
      document.add(new IntPoint("place", id, -id));
      document.add(new KnnFloatVectorField("vector", new float[] {id, 1, 2}));
    }
    if (padding > 0) {
      document.add(new StoredField("padding", "0123456789".repeat(padding / 10)));
    }
    return document;
  }

  private StoredField storedValue(int id) {
    double edge = EDGES[id / 5 % EDGES.length];
    long number = random.nextLong() >> random.nextInt(64);
    return switch (id % 5) {
      case 0 -> new StoredField("int", (int) number);
      case 1 -> new StoredField("long", number * UNITS[random.nextInt(UNITS.length)]);
      case 2 -> new StoredField("float", (float) edge);
      case 3 -> new StoredField("double", edge);
      default -> new StoredField("binary", new byte[] {0, (byte) number, -1});
    };
  }

  private String word() {
    return WORDS[random.nextInt(WORDS.length)];
  }

  private static Term id(int id) {
    return new Term("id", "d" + id);
  }

  private static SortField missing(SortField key, Object value) {
    key.setMissingValue(value);
    return key;
  }

  private static IndexWriterConfig config(boolean isCompound) {
    return new IndexWriterConfig()
        .setMergePolicy(NoMergePolicy.INSTANCE)
        .setUseCompoundFile(isCompound);
  }

  /** Each version has its own class of codec, and of mode. */
  private static Codec bestCompression() throws ReflectiveOperationException {
    Class<? extends Codec> codec = Codec.getDefault().getClass();
    Class<?> mode = Class.forName(codec.getName() + "$Mode");
    return codec.getConstructor(mode).newInstance(mode.getField("BEST_COMPRESSION").get(null));
  }
}
