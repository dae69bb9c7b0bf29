package segspec.oracle;

import java.util.*;
import org.apache.lucene.codecs.Codec;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.NumericUtils;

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

  private final long seed;
  private final Random random;

  Indexes(long seed) {
    this.seed = seed;
    random = new Random(seed);
  }

  Map<String, Kind> kinds(boolean withHuge) {
    TermIndexes terms = new TermIndexes(random);
    ValueIndexes values = new ValueIndexes(random);
    Map<String, Kind> kinds = new TreeMap<>();
    kinds.putAll(Map.of("plain", this::plain, "compound", this::compound, "sorted", this::sorted));
    kinds.putAll(Map.of("tutorial", terms::tutorial, "terms", terms::terms));
    kinds.putAll(Map.of("values", values::values, "large", values::large));
    kinds.putAll(Map.of("merged", new Indexes(seed)::merged, "odd", OddIndexes::odd));
    kinds.put("empty", directory -> new IndexWriter(directory, config(false)).close());
    if (withHuge) {
      kinds.put("huge", values::huge);
    }
    return kinds;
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

  /** What use leaves of a shard: merges of updated, deleted, retained and refused documents. */
  private void merged(Directory directory) throws Exception {
    IndexWriterConfig config = config(true).setSoftDeletesField("gone").setMaxBufferedDocs(17);
    Query retained = NumericDocValuesField.newSlowRangeQuery("rank", 100, 200);
    config.setMergePolicy(new SoftDeletesRetentionMergePolicy("gone", () -> retained, new LogDocMergePolicy()));
    try (IndexWriter writer = new IndexWriter(directory, config.setMergeScheduler(new SerialMergeScheduler()))) {
      for (int id = 0; id < 400; id++) {
        Document document = document(id, 0);
        Term earlier = id(random.nextInt(id + 1));
        switch (random.nextInt(12)) {
          case 0 -> writer.updateDocument(earlier, document);
          case 1, 2 -> writer.softUpdateDocument(earlier, document, new NumericDocValuesField("gone", 1));
          case 3 -> writer.updateDocValues(earlier, new NumericDocValuesField("rank", -id));
          case 4 -> addRefused(writer, document);
          default -> writer.addDocument(document);
        }
        if (id == 380) {
          writer.forceMerge(2);
        }
      }
    }
  }

  /** Lucene gives up on it halfway, and marks what it has written as deleted. */
  private static void addRefused(IndexWriter writer, Document document) throws Exception {
    document.add(new StringField("immense", "x".repeat(IndexWriter.MAX_TERM_LENGTH + 1), Field.Store.YES));
    try {
      writer.addDocument(document);
    } catch (IllegalArgumentException refused) {
      return;
    }
    throw new IllegalStateException("an immense term was taken");
  }

  /** Goes on with a compound index of an earlier version, as a shard does after an upgrade. */
  void update(Directory directory) throws Exception {
    IndexWriterConfig config = config(false).setSoftDeletesField("gone");
    try (IndexWriter writer = new IndexWriter(directory, config.setIndexDeletionPolicy(NoDeletionPolicy.INSTANCE))) {
      writer.addDocument(document(200, 0));
      writer.deleteDocuments(id(7));
      for (int id : List.of(6, 90, 150)) {
        writer.updateNumericDocValue(id(id), "rank", -id);
        writer.updateDocValues(id(id + 2), new NumericDocValuesField("gone", 1));
      }
    }
  }

  /** Sorted by a key of each kind, with no stored values. One segment comes from another index. */
  private void sorted(Directory directory) throws Exception {
    try (Directory other = new ByteBuffersDirectory();
        IndexWriter writer = new IndexWriter(directory, sortedConfig())) {
      addSorted(writer, Versions.atLeast(9, 12) ? 2 : 1);
      try (IndexWriter source = new IndexWriter(other, sortedConfig())) {
        addSorted(source, 1);
      }
      writer.addIndexes(other);
    }
  }

  private static IndexWriterConfig sortedConfig() throws Exception {
    List<SortField> keys = new ArrayList<>();
    keys.add(missing(new SortField("a", SortField.Type.INT), -7));
    keys.add(missing(new SortField("b", SortField.Type.LONG, true), 1L << 40));
    Object end = Versions.atLeast(10, 6) ? SortField.STRING_LAST : SortField.STRING_FIRST;
    keys.add(missing(new SortField("c", SortField.Type.STRING), end));
    keys.add(new SortField("d", SortField.Type.DOUBLE));
    keys.add(missing(new SortedNumericSortField("e", SortField.Type.FLOAT, true), 1.5f));
    keys.add(new SortedNumericSortField("f", SortField.Type.LONG));
    keys.add(missing(new SortedSetSortField("g", false, SortedSetSelector.Type.MAX), SortField.STRING_LAST));
    if (Versions.atLeast(10, 5)) {
      keys.add((SortField) Versions.create("search.BinarySortField", "h", true, SortField.STRING_FIRST));
    }
    keys.add(new SortedSetSortField("i", true));
    IndexWriterConfig config = config(true).setIndexSort(new Sort(keys.toArray(SortField[]::new)));
    if (Versions.atLeast(9, 12)) {
      Versions.call(config, "setParentField", "parent");
    }
    return config;
  }

  private void addSorted(IndexWriter writer, int blockSize) throws Exception {
    for (int id = 0; id < 120; id++) {
      List<Document> block = new ArrayList<>();
      while (block.size() < blockSize) {
        long either = random.nextInt(2);
        List<Field> fields =
            List.of(
                new NumericDocValuesField("a", either - 7),
                new SortedDocValuesField("c", new BytesRef("c")),
                new DoubleDocValuesField("d", either - 1.5),
                new SortedNumericDocValuesField("e", NumericUtils.floatToSortableInt(-2 + 4 * either)),
                new SortedSetDocValuesField("g", new BytesRef("g" + either)),
                new SortedSetDocValuesField("g", new BytesRef("g")),
                new BinaryDocValuesField("h", new BytesRef(word())));
        Document document = new Document();
        fields.stream().filter(it -> random.nextInt(4) > 0).forEach(document::add);
        block.add(document);
      }
      writer.addDocuments(block);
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

  static IndexWriterConfig config(boolean isCompound) {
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
