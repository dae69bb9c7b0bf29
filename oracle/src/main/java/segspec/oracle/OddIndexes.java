package segspec.oracle;

import java.io.IOException;
import java.util.*;
import org.apache.lucene.codecs.*;
import org.apache.lucene.codecs.lucene90.*;
import org.apache.lucene.codecs.lucene90.compressing.Lucene90CompressingStoredFieldsFormat;
import org.apache.lucene.codecs.perfield.PerFieldPostingsFormat;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.store.*;

/** Indexes of input and settings that Lucene takes, though few would choose them. */
final class OddIndexes {
  private static final int LARGE = 70_000;

  private OddIndexes() {}

  /** Sort keys that are not numbers, vectors whose squares overflow, and room for large blocks. */
  static void odd(Directory directory) throws Exception {
    Map<String, KnnVectorsFormat> formats = new TreeMap<>();
    var quantized = ValueIndexes.quantizedFormats().get("emptied vectors");
    List.of("COSINE", "EUCLIDEAN").forEach(name -> formats.put(name, quantized));
    IndexWriterConfig config = Indexes.config(true).setCodec(roomy(ValueIndexes.withVectors(formats)));
    config.setIndexSort(
        new Sort(
            new SortedNumericSortField("double", SortField.Type.DOUBLE),
            new SortedNumericSortField("float", SortField.Type.FLOAT)));
    long[] doubles = {-1, 5, Long.MIN_VALUE, Long.MAX_VALUE};
    int[] floats = {Integer.MIN_VALUE, 5, Integer.MAX_VALUE};
    try (IndexWriter writer = new IndexWriter(directory, config)) {
      for (int id = 0; id < 12; id++) {
        Document document = new Document();
        document.add(new SortedNumericDocValuesField("double", doubles[id % 4]));
        document.add(new SortedNumericDocValuesField("float", floats[id % 3]));
        document.add(new IntPoint("point", id));
        // CheckIndex searches, which fails among several vectors whose distances overflow.
        for (String name : id == 0 ? formats.keySet() : Set.of("COSINE")) {
          float[] vector = {id == 0 ? 1e20f : 1, id, 2, 3};
          document.add(new KnnFloatVectorField(name, vector, VectorSimilarityFunction.valueOf(name)));
        }
        writer.addDocument(document);
      }
      // More than a stock chunk holds.
      for (int id = 0; id < 5000; id++) {
        writer.addDocument(List.of());
      }
    }
  }

  /** A chunk, a leaf and a block of terms that are larger than segspec reads. */
  static void beyondLimits(Directory directory) throws Exception {
    IndexWriterConfig config = Indexes.config(false).setCodec(roomy(Codec.getDefault()));
    try (IndexWriter writer = new IndexWriter(directory, config.setRAMBufferSizeMB(500))) {
      for (int id = 0; id < LARGE; id++) {
        String term = id % 10 + " " + id;
        writer.addDocument(List.of(new IntPoint("point", id), new StringField("term", term, Field.Store.NO)));
      }
    }
  }

  /** Like {@code stock}, but each of its blocks takes {@link #LARGE} items. */
  private static Codec roomy(Codec stock) throws Exception {
    var usual = ((PerFieldPostingsFormat) stock.postingsFormat()).getPostingsFormatForField("term");
    PostingsFormat postings = usual.getClass().getConstructor(int.class, int.class).newInstance(LARGE / 2, LARGE);
    return new FilterCodec(stock.getName(), stock) {
      @Override
      public PostingsFormat postingsFormat() {
        return new PerFieldPostingsFormat() {
          @Override
          public PostingsFormat getPostingsFormatForField(String field) {
            return postings;
          }
        };
      }

      @Override
      public PointsFormat pointsFormat() {
        return new LargeLeaves();
      }

      @Override
      public StoredFieldsFormat storedFieldsFormat() {
        return new Lucene90StoredFieldsFormat() {
          @Override
          public StoredFieldsWriter fieldsWriter(Directory directory, SegmentInfo segment, IOContext context)
              throws IOException {
            segment.putAttribute(MODE_KEY, "BEST_SPEED");
            String name = "Lucene90StoredFieldsFastData";
            return new Lucene90CompressingStoredFieldsFormat(name, BEST_SPEED_MODE, 1 << 25, LARGE, 10)
                .fieldsWriter(directory, segment, context);
          }
        };
      }
    };
  }

  private static final class LargeLeaves extends PointsFormat {
    @Override
    public PointsWriter fieldsWriter(SegmentWriteState state) throws IOException {
      return new Lucene90PointsWriter(state, LARGE, 16);
    }

    @Override
    public PointsReader fieldsReader(SegmentReadState state) throws IOException {
      return new Lucene90PointsReader(state);
    }
  }
}
