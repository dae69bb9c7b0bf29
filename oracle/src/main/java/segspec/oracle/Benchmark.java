package segspec.oracle;

import static org.apache.lucene.search.DocIdSetIterator.NO_MORE_DOCS;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.*;
import java.util.stream.Stream;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.util.BytesRef;

/** Lucene's side of the benchmark. Each job gives a sum, which segspec must match. */
final class Benchmark {
  private final Path path;
  private final Terms terms;
  private final List<BytesRef> targets = new ArrayList<>();
  private final List<BytesRef> frequent = new ArrayList<>();

  private Benchmark(Path path, Terms terms) throws IOException {
    this.path = path;
    this.terms = terms;
    List<byte[]> all = Inverted.all(terms);
    Dice dice = new Dice();
    for (int round = 0; round < 200_000; round++) {
      byte[] term = all.get(dice.below(all.size()));
      targets.add(new BytesRef(Arrays.copyOf(term, term.length + round % 2)));
    }
    TermsEnum cursor = terms.iterator();
    while (cursor.next() != null) {
      if (cursor.docFreq() >= 1000) {
        frequent.add(BytesRef.deepCopyOf(cursor.term()));
      }
    }
  }

  /** Indexes documents with an id, a title and a body, in so many segments. */
  static void index(Path index, Path documents, int segments) throws Exception {
    IndexWriterConfig config = Indexes.config(false).setRAMBufferSizeMB(1900);
    Random random = new Random(0);
    try (Stream<String> lines = Files.lines(documents)) {
      config.setMaxBufferedDocs((int) (lines.count() / segments + 1));
    }
    try (Directory directory = FSDirectory.open(index);
        IndexWriter writer = new IndexWriter(directory, config);
        Stream<String> lines = Files.lines(documents)) {
      for (String line : (Iterable<String>) lines::iterator) {
        JsonObject given = JsonParser.parseString(line).getAsJsonObject();
        String title = given.get("title").getAsString();
        String body = given.get("body").getAsString();
        Document document = new Document();
        document.add(new StringField("id", given.get("id").getAsString(), Field.Store.YES));
        document.add(new TextField("title", title, Field.Store.YES));
        document.add(new TextField("body", body, Field.Store.YES));
        document.add(new SortedDocValuesField("heading", new BytesRef(title)));
        document.add(new LongField("length", body.length(), Field.Store.NO));
        document.add(new IntPoint("place", random.nextInt(), random.nextInt()));
        if (random.nextInt(8) == 0) {
          float[] vector = new float[16];
          for (int at = 0; at < vector.length; at++) {
            vector[at] = random.nextFloat();
          }
          document.add(new KnnFloatVectorField("vector", vector));
        }
        writer.addDocument(document);
      }
    }
  }

  /** For each line that names a job, prints the nanoseconds that it takes, and its sum. */
  static void serve(Path index) throws Exception {
    try (Directory directory = FSDirectory.open(index);
        DirectoryReader reader = DirectoryReader.open(directory)) {
      Benchmark benchmark = new Benchmark(index, reader.leaves().get(0).reader().terms("body"));
      for (String job : (Iterable<String>) Oracle.requests().lines()::iterator) {
        long start = System.nanoTime();
        long sum = benchmark.run(job);
        System.out.println(System.nanoTime() - start + " " + sum);
      }
    }
  }

  /** The JVM goes on compiling after a job, which would take a core from the other side's turn. */
  private static long settle() throws InterruptedException {
    Duration before;
    do {
      before = processorTime();
      Thread.sleep(50);
    } while (processorTime().compareTo(before) > 0);
    return 0;
  }

  private static Duration processorTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }

  private long run(String job) throws Exception {
    return switch (job) {
      case "check" -> Oracle.isClean(path, Runtime.getRuntime().availableProcessors()) ? 0 : 1;
      case "settle" -> settle();
      case "scan" -> scan();
      case "exact" -> seekExact();
      case "ceiling" -> seekCeiling();
      default -> advance(Integer.parseInt(job));
    };
  }

  private long scan() throws IOException {
    long sum = 0;
    TermsEnum cursor = terms.iterator();
    PostingsEnum postings = null;
    for (BytesRef term = cursor.next(); term != null; term = cursor.next()) {
      sum += term.length;
      postings = cursor.postings(postings, PostingsEnum.POSITIONS);
      for (int id = postings.nextDoc(); id != NO_MORE_DOCS; id = postings.nextDoc()) {
        sum += id;
        for (int left = postings.freq(); left > 0; left--) {
          sum += postings.nextPosition();
        }
      }
    }
    return sum;
  }

  private long seekExact() throws IOException {
    long sum = 0;
    TermsEnum cursor = terms.iterator();
    for (BytesRef target : targets) {
      sum += cursor.seekExact(target) ? cursor.docFreq() : 0;
    }
    return sum;
  }

  private long seekCeiling() throws IOException {
    long sum = 0;
    TermsEnum cursor = terms.iterator();
    for (BytesRef target : targets) {
      sum += cursor.seekCeil(target) == TermsEnum.SeekStatus.END ? 0 : cursor.term().length;
    }
    return sum;
  }

  /** Goes through each frequent term, {@code step} ids at a time. */
  private long advance(int step) throws IOException {
    long sum = 0;
    TermsEnum cursor = terms.iterator();
    PostingsEnum postings = null;
    for (BytesRef term : frequent) {
      cursor.seekExact(term);
      postings = cursor.postings(postings, PostingsEnum.NONE);
      for (int id = postings.advance(step); id != NO_MORE_DOCS; id = postings.advance(id + step)) {
        sum += id;
      }
    }
    return sum;
  }
}
