package segspec.oracle;

import java.nio.charset.StandardCharsets;
import java.util.*;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.CollectionStatistics;
import org.apache.lucene.search.TermStatistics;
import org.apache.lucene.search.similarities.Similarity;
import org.apache.lucene.store.Directory;
import org.apache.lucene.util.BytesRef;

/** Indexes that reach each encoding of terms, postings, norms and term vectors. */
final class TermIndexes {
  private static final int[] LIST_LENGTHS = {1, 2, 127, 128, 129, 255, 256, 257, 530};
  private static final Map<String, Long> NORM_UNITS =
      Map.of("offsets", 300L, "payloads", -70_000L, "everything", 1L << 40);

  private final Random random;

  TermIndexes(Random random) {
    this.random = random;
  }

  void tutorial(Directory directory) throws Exception {
    try (IndexWriter writer = new IndexWriter(directory, Indexes.config(false))) {
      for (String text : List.of("the quick brown fox", "the lazy brown dog")) {
        writer.addDocument(List.of(new TextField("body", text, Field.Store.YES)));
      }
    }
  }

  /** Lists round each block size with each option, and terms that make each kind of node. */
  void terms(Directory directory) throws Exception {
    List<BytesRef> keywords = keywords();
    try (IndexWriter writer = new IndexWriter(directory, Indexes.config(false).setSimilarity(wideNorms()))) {
      for (int id = 0; id < 600; id++) {
        Document document = new Document();
        addLists(document, id);
        for (int at = id; at < keywords.size(); at += 600) {
          document.add(new StringField("keyword", keywords.get(at), Field.Store.NO));
        }
        document.add(new TextField("constant", "one", Field.Store.NO));
        if (id % 9 == 0 && id < 200 || id == 599) {
          addTermVectors(document, id);
        }
        writer.addDocument(document);
      }
    }
  }

  private void addLists(Document document, int id) {
    document.add(new Field("docs", lists(id, false), type(IndexOptions.DOCS)));
    document.add(new Field("frequencies", lists(id, false), type(IndexOptions.DOCS_AND_FREQS)));
    for (boolean hasPayloads : List.of(false, true)) {
      FieldType positions = type(IndexOptions.DOCS_AND_FREQS_AND_POSITIONS);
      FieldType offsets = type(IndexOptions.DOCS_AND_FREQS_AND_POSITIONS_AND_OFFSETS);
      document.add(new Field(hasPayloads ? "payloads" : "positions", lists(id, hasPayloads), positions));
      document.add(new Field(hasPayloads ? "everything" : "offsets", lists(id, hasPayloads), offsets));
    }
    String name = Versions.atLeast(10, 5) ? "DOCS_AND_CUSTOM_FREQS" : "DOCS_AND_FREQS";
    FieldType custom = type(IndexOptions.valueOf(name));
    custom.setOmitNorms(true);
    Tokens tokens = new Tokens().add("wide", 1 + random.nextInt(1 << 17 + id / 256 * 5));
    tokens.add("patched", id % 60 == 5 ? 200 : 3).add("rare", id % 60 == 5 ? 5000 : 1 + id % 3);
    document.add(new Field("custom", tokens, custom));
  }

  /** A term for each length of list. Those of odd length occur up to three times in a document. */
  private Tokens lists(int id, boolean hasPayloads) {
    Tokens tokens = new Tokens();
    for (int length : LIST_LENGTHS) {
      boolean isIn = length < 200 ? id * 7 % 600 < length : id < length;
      for (int left = !isIn ? 0 : length % 2 * random.nextInt(3) + 1; left > 0; left--) {
        BytesRef payload = hasPayloads && id % 4 == 0 ? new BytesRef("xy".substring(id % 3)) : null;
        tokens.add("in" + length, random.nextInt(90) == 0 ? 900 : 1, 3 + id / 50 % 2, payload);
      }
    }
    for (int left = id == 7 ? 300 : 0; left > 0; left--) {
      tokens.add("often in one", left == 9 ? 1 << 30 : 1, 4, null);
    }
    return id == 300 ? tokens.add("far", 1 << 30, 3, null) : tokens;
  }

  private List<BytesRef> keywords() {
    List<String> all = new ArrayList<>(List.of("", "x".repeat(32766), "x".repeat(32765) + "y"));
    // The labels of a node: a short and a long run, a run with a hole, some near and some far apart.
    String[] labels = {"12345", "abcdefghijk", "abcdefghijklmnoprstuvw", "acegik", "\0008p\250\377", "az"};
    for (int node = 0; node < labels.length; node++) {
      for (char label : labels[node].toCharArray()) {
        for (int last = 0; last < 25; last++) {
          all.add(node + "" + label + (char) ('A' + last));
        }
      }
    }
    for (int number = 0; number < 55 * 25; number++) {
      all.add("many" + (char) (number / 25 + 40) + (char) (number % 25 + 'A'));
    }
    for (int number = 0; number < 150; number++) {
      all.add("lower" + letters(6) + (number == 70 ? "Z" : ""));
      all.add("repeat" + (char) (number + 40) + "/the same for all of them/");
      all.add("0" + (char) (number + 70));
      all.add("deep" + (char) ('a' + number % 3) + "er" + (char) (number / 3));
      all.add("link" + (number < 100 ? "ed" : "") + (char) (number + 102));
    }
    return all.stream().map(it -> new BytesRef(it.getBytes(StandardCharsets.ISO_8859_1))).toList();
  }

  private void addTermVectors(Document document, int id) {
    for (int number = 0; number < (id < 120 ? 10 : 2); number++) {
      int flags = number == 9 ? id % 4 : number % 4;
      FieldType type = type(IndexOptions.DOCS_AND_FREQS);
      type.setStoreTermVectors(true);
      type.setStoreTermVectorPositions(flags % 2 == 1);
      type.setStoreTermVectorOffsets(flags >= 2);
      type.setStoreTermVectorPayloads(flags % 2 == 1 && number > 4);
      Tokens tokens = new Tokens();
      for (int left = 1 + random.nextInt(number == 3 ? 40 : 4); left > 0; left--) {
        tokens.add("w" + letters(1), 1 + random.nextInt(3), random.nextInt(6), new BytesRef(letters(left % 3)));
      }
      document.add(new Field("vector" + number, id + number == 0 ? tokens.add("z".repeat(5000), 1) : tokens, type));
    }
  }

  private String letters(int count) {
    StringBuilder letters = new StringBuilder();
    random.ints(count, 'a', 'z' + 1).forEach(letters::appendCodePoint);
    return letters.toString();
  }

  static FieldType type(IndexOptions options) {
    FieldType type = new FieldType();
    type.setIndexOptions(options);
    return type;
  }

  private static Similarity wideNorms() {
    return new Similarity() {
      @Override
      public long computeNorm(FieldInvertState state) {
        return state.getLength() * NORM_UNITS.getOrDefault(state.getName(), 1L);
      }

      @Override
      public SimScorer scorer(float boost, CollectionStatistics all, TermStatistics... terms) {
        throw new UnsupportedOperationException("nothing is searched");
      }
    };
  }
}
