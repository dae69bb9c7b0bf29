package segspec.oracle;

import java.util.*;
import org.apache.lucene.codecs.*;
import org.apache.lucene.codecs.perfield.PerFieldKnnVectorsFormat;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.store.Directory;
import org.apache.lucene.util.BytesRef;

/** Indexes that reach each encoding of doc values, points and vectors, and long lists. */
final class ValueIndexes {
  private final Random random;

  ValueIndexes(Random random) {
    this.random = random;
  }

  /** Two segments that are merged after deletions, and then updated twice. */
  void values(Directory directory) throws Exception {
    Map<String, KnnVectorsFormat> formats = quantizedFormats();
    IndexWriterConfig config = Indexes.config(false).setCodec(withVectors(formats));
    LogDocMergePolicy policy = new LogDocMergePolicy();
    config.setMergePolicy(policy);
    policy.setNoCFSRatio(0);
    if (Versions.has(config, "setMaxDocValuesOverlays")) {
      Versions.call(config, "setMaxDocValuesOverlays", 4);
    }
    try (IndexWriter writer = new IndexWriter(directory, config)) {
      for (int id = 0; id < 1300; id++) {
        Document document = new Document();
        document.add(new StringField("group", "g" + id % 100, Field.Store.NO));
        addDocValues(document, id);
        addPoints(document, id);
        addVectors(document, id, formats.keySet());
        writer.addDocument(document);
        if (id == 700) {
          writer.flush();
        }
      }
      writer.deleteDocuments(new Term("group", "g13"));
      writer.forceMerge(1);
      for (int round = 0; round < 2; round++) {
        writer.commit();
        writer.updateNumericDocValue(new Term("group", "g" + round), "gcd", round);
        writer.updateDocValues(new Term("group", "g" + (5 + round)), new NumericDocValuesField("late", round));
        writer.updateBinaryDocValue(new Term("group", "g2"), "varying", new BytesRef("new" + round));
      }
    }
  }

  private void addDocValues(Document document, int id) throws Exception {
    document.add(new NumericDocValuesField("constant", 7));
    document.add(new NumericDocValuesField("gcd", 1000L * random.nextInt(400) - 5));
    document.add(new NumericDocValuesField("table", 1L << 15 * random.nextInt(4)));
    document.add(skipping(NumericDocValuesField.class, "delta", (long) id));
    // These are left with no documents.
    if (id % 100 == 13) {
      document.add(skipping(NumericDocValuesField.class, "emptied", 1L));
      document.add(new BinaryDocValuesField("emptied binary", new BytesRef("gone")));
      document.add(new SortedDocValuesField("emptied terms", new BytesRef("gone")));
      document.add(new TextField("emptied text", "gone", Field.Store.NO));
      document.add(new IntPoint("emptied points", 1));
    }
    if (id < 260) {
      int width = new int[] {20, 40, 64}[id % 3];
      for (int extra = 0; extra < 4; extra++) {
        document.add(new SortedNumericDocValuesField("wide" + width, random.nextLong() >>> 64 - width));
      }
    }
    document.add(new BinaryDocValuesField("fixed", new BytesRef(new byte[] {(byte) id})));
    if (id % 5 == 0) {
      document.add(new BinaryDocValuesField("varying", new BytesRef("abcdef".substring(id % 7))));
      document.add(skipping(SortedSetDocValuesField.class, "single", new BytesRef("s" + id % 65 / 5)));
      document.add(skipping(SortedNumericDocValuesField.class, "one each", (long) -id));
    }
    String term = "a long shared beginning " + id + (id % 90 == 0 ? " and an ending of some length" : "");
    document.add(new SortedDocValuesField("sorted", new BytesRef(term)));
    for (int left = id < 500 ? id % 4 : 0; left > 0; left--) {
      document.add(skipping(SortedSetDocValuesField.class, "set", new BytesRef("t" + (id + left * 9) % 65)));
    }
  }

  private void addPoints(Document document, int id) {
    document.add(new LongPoint("time", id * 1000L));
    document.add(new IntPoint("same", 5));
    document.add(new IntPoint("few", random.nextInt(3)));
    document.add(new IntPoint("place", random.nextInt(200), random.nextInt(200) - 100));
    FieldType shape = new FieldType();
    shape.setDimensions(3, 2, 1);
    byte[] point = {(byte) random.nextInt(3), (byte) (id % 2), (byte) random.nextInt(2)};
    document.add(new Field("shape", point, shape));
  }

  private void addVectors(Document document, int id, Set<String> quantized) {
    byte[] bytes = {(byte) random.nextInt(), (byte) id};
    document.add(new KnnByteVectorField("bytes", bytes, VectorSimilarityFunction.DOT_PRODUCT));
    if (id % 6 == 0) {
      document.add(new KnnFloatVectorField("floats", floats(3), VectorSimilarityFunction.COSINE));
    }
    for (String name : quantized) {
      if (id % 100 == (name.equals("emptied vectors") ? 13 : 0)) {
        document.add(new KnnFloatVectorField(name, floats(10), VectorSimilarityFunction.MAXIMUM_INNER_PRODUCT));
      }
    }
  }

  private float[] floats(int count) {
    float[] floats = new float[count];
    for (int at = 0; at < count; at++) {
      floats[at] = random.nextFloat() - 0.3f;
    }
    return floats;
  }

  /** Lists of over 100,000 documents, and each kind of block of documents. */
  void large(Directory directory) throws Exception {
    FieldType everything = TermIndexes.type(IndexOptions.DOCS_AND_FREQS_AND_POSITIONS_AND_OFFSETS);
    try (IndexWriter writer = new IndexWriter(directory, Indexes.config(false).setRAMBufferSizeMB(500))) {
      for (int id = 0; id < 140_000; id++) {
        Document document = new Document();
        Tokens tokens = new Tokens().add("all", 1, 3, id % 9000 == 0 ? new BytesRef("p") : null);
        document.add(new Field("text", id % 9000 == 5 ? tokens.add("all", 2, 4, null) : tokens, everything));
        for (int odds : new int[] {2, 12, 40, 150, 450}) {
          if (id < 700 * odds && random.nextInt(odds) == 0) {
            document.add(new StringField("keyword", "one in " + odds, Field.Store.NO));
          }
        }
        // Gaps of many widths, and ids that a skip entry needs more than 15 bits for.
        if (id < 250 || id % 20_000 == 19_999 || id > 139_900) {
          document.add(new StringField("keyword", "far apart", Field.Store.NO));
        }
        document.add(new StringField("keyword", "all", Field.Store.NO));
        if (id < 65_536 || id < 131_072 && id % 14 == 0 || id % 1000 == 0) {
          long value = id < 16_384 ? id % 2 : id / 16_384 * 1_000_000L;
          document.add(skipping(NumericDocValuesField.class, "blocks", id < 70_000 ? value : value + id % 300));
        }
        if (id < 40_000) {
          document.add(skipping(NumericDocValuesField.class, "levels", (long) id / 3000));
        }
        if (id % 131 == 0) {
          document.add(new IntPoint("scattered", random.nextInt(200)));
        }
        if (id % 131_073 == 0) {
          document.add(new TextField("rare", "text", Field.Store.NO));
        }
        writer.addDocument(document);
      }
    }
  }

  /** Enough documents for the widest ids. It is too slow to be a sample. */
  void huge(Directory directory) throws Exception {
    try (IndexWriter writer = new IndexWriter(directory, Indexes.config(false).setRAMBufferSizeMB(500))) {
      for (int id = 0; id < 17_000_000; id++) {
        Document document = new Document();
        if (id % 9973 == 0) {
          document.add(new IntPoint(id < 9_000_000 ? "24 bits" : "32 bits", random.nextInt()));
          document.add(new StringField("keyword", "far apart", Field.Store.NO));
        }
        writer.addDocument(document);
      }
    }
  }

  /** With a skip index, from 10.0 on. */
  private static Field skipping(Class<? extends Field> type, String name, Object value) throws Exception {
    if (Versions.atLeast(10, 0)) {
      return (Field) Versions.call(type, "indexedField", name, value);
    }
    return (Field) Versions.create("document." + type.getSimpleName(), name, value);
  }

  /** The codes of a field named "quantized" are described. The API unpacks those of the other. */
  static Map<String, KnnVectorsFormat> quantizedFormats() throws Exception {
    Map<String, Object> formats = new TreeMap<>();
    String scalar = "codecs.lucene99.Lucene99HnswScalarQuantizedVectorsFormat";
    if (Versions.atLeast(10, 4)) {
      String owner =
          Versions.atLeast(10, 5)
              ? "util.quantization.QuantizedByteVectorValues"
              : "codecs.lucene104.Lucene104ScalarQuantizedVectorsFormat";
      for (Object encoding : Versions.type(owner + "$ScalarEncoding").getEnumConstants()) {
        String format = "codecs.lucene104.Lucene104HnswScalarQuantizedVectorsFormat";
        formats.put("quantized " + encoding, Versions.create(format, encoding, 4, 20));
      }
    } else {
      formats.put("quantized", Versions.create(scalar, 4, 20));
      if (Versions.atLeast(9, 12)) {
        formats.put("nibbles", Versions.create(scalar, 4, 20, 1, 4, true, null, null));
      }
      if (Versions.atLeast(10, 2)) {
        formats.put("quantized bits", Versions.create("codecs.lucene102.Lucene102HnswBinaryQuantizedVectorsFormat"));
      }
    }
    TreeMap<String, KnnVectorsFormat> typed = new TreeMap<>();
    formats.forEach((name, format) -> typed.put(name, (KnnVectorsFormat) format));
    typed.put("emptied vectors", typed.lastEntry().getValue());
    return typed;
  }

  static Codec withVectors(Map<String, KnnVectorsFormat> formats) throws Exception {
    var small = (KnnVectorsFormat) Versions.create("codecs.lucene99.Lucene99HnswVectorsFormat", 3, 20);
    return new FilterCodec(Codec.getDefault().getName(), Codec.getDefault()) {
      @Override
      public KnnVectorsFormat knnVectorsFormat() {
        return new PerFieldKnnVectorsFormat() {
          @Override
          public KnnVectorsFormat getKnnVectorsFormatForField(String field) {
            return formats.getOrDefault(field, small);
          }
        };
      }
    };
  }
}
