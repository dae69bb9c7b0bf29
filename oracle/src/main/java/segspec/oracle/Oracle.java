package segspec.oracle;

import com.google.gson.GsonBuilder;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.*;
import org.apache.lucene.index.CheckIndex;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.store.NIOFSDirectory;

/** What the real Lucene writes, and what it makes of an index. */
public final class Oracle {
  private Oracle() {}

  /**
   * Takes {@code write FOLDER [SEED]}, {@code update INDEX}, {@code exceed INDEX}, {@code describe
   * INDEX}, {@code check INDEX}, {@code judge INDEX}, or a command of {@link Benchmark}. With a seed,
   * it writes one huge index more.
   */
  public static void main(String[] arguments) throws Exception {
    Path path = Path.of(arguments[1]);
    switch (arguments[0]) {
      case "write" -> write(path, arguments.length > 2 ? Long.valueOf(arguments[2]) : null);
      case "update" -> writeOne(path, new Indexes(0)::update);
      case "exceed" -> writeOne(path, OddIndexes::beyondLimits);
      case "describe" -> System.out.println(describe(path));
      case "check" -> System.exit(isClean(path, 1) ? 0 : 1);
      case "judge" -> judge(path);
      case "index" -> Benchmark.index(path, Path.of(arguments[2]), Integer.parseInt(arguments[3]));
      case "time" -> Benchmark.serve(path);
      default -> throw new IllegalArgumentException("no such command: " + arguments[0]);
    }
  }

  /** Writes each kind of index into {@code folder}, with its description beside it. */
  private static void write(Path folder, Long seed) throws Exception {
    for (var kind : new Indexes(seed == null ? 0 : seed).kinds(seed != null).entrySet()) {
      writeOne(folder.resolve(kind.getKey()), kind.getValue());
    }
  }

  private static void writeOne(Path index, Indexes.Kind kind) throws Exception {
    try (Directory directory = new NIOFSDirectory(index)) {
      kind.write(directory);
    }
    if (!isClean(index, 1)) {
      throw new IllegalStateException("CheckIndex refuses " + index);
    }
    Files.deleteIfExists(index.resolve("write.lock"));
    Files.writeString(Path.of(index + ".json"), describe(index) + "\n");
  }

  private static String describe(Path index) throws Exception {
    try (Directory directory = new NIOFSDirectory(index)) {
      return new GsonBuilder().serializeNulls().create().toJson(Description.of(directory));
    }
  }

  static BufferedReader requests() {
    return new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
  }

  /** For each line that names an index in {@code folder}, prints what CheckIndex makes of it. */
  private static void judge(Path folder) throws Exception {
    ExecutorService worker = Executors.newSingleThreadExecutor();
    for (String name : (Iterable<String>) requests().lines()::iterator) {
      try {
        boolean isClean = worker.submit(() -> isClean(folder.resolve(name), 1)).get(20, TimeUnit.SECONDS);
        System.out.println(isClean ? "clean" : "broken");
      } catch (ExecutionException thrown) {
        System.out.println("broken");
      } catch (TimeoutException hung) {
        System.out.println("hung");
        break;
      }
    }
    System.exit(0);
  }

  static boolean isClean(Path index, int threads) throws Exception {
    try (Directory directory = FSDirectory.open(index);
        CheckIndex check = new CheckIndex(directory)) {
      check.setThreadCount(threads);
      // Before 10.0, that level was the default.
      if (Versions.atLeast(10, 0)) {
        Versions.call(check, "setLevel", 2);
      }
      return check.checkIndex().clean;
    }
  }
}
