package segspec.oracle;

import com.google.gson.GsonBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.lucene.index.CheckIndex;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.NIOFSDirectory;

/** What the real Lucene writes, and what it makes of an index. */
public final class Oracle {
  private Oracle() {}

  /** Takes {@code write FOLDER [SEED]}, {@code describe INDEX} or {@code check INDEX}. */
  public static void main(String[] arguments) throws Exception {
    Path path = Path.of(arguments[1]);
    switch (arguments[0]) {
      case "write" -> write(path, arguments.length > 2 ? Long.parseLong(arguments[2]) : 0);
      case "describe" -> System.out.println(describe(path));
      case "check" -> System.exit(isClean(path) ? 0 : 1);
      default -> throw new IllegalArgumentException("no such command: " + arguments[0]);
    }
  }

  /** Writes each kind of index into {@code folder}, with its description beside it. */
  private static void write(Path folder, long seed) throws Exception {
    for (var kind : new Indexes(seed).kinds().entrySet()) {
      Path index = folder.resolve(kind.getKey());
      try (Directory directory = new NIOFSDirectory(index)) {
        kind.getValue().write(directory);
      }
      if (!isClean(index)) {
        throw new IllegalStateException("CheckIndex refuses " + index);
      }
      Files.deleteIfExists(index.resolve("write.lock"));
      Files.writeString(folder.resolve(kind.getKey() + ".json"), describe(index) + "\n");
    }
  }

  private static String describe(Path index) throws Exception {
    try (Directory directory = new NIOFSDirectory(index)) {
      return new GsonBuilder().serializeNulls().create().toJson(Description.of(directory));
    }
  }

  private static boolean isClean(Path index) throws Exception {
    try (Directory directory = new NIOFSDirectory(index);
        CheckIndex check = new CheckIndex(directory)) {
      try {
        CheckIndex.class.getMethod("setLevel", int.class).invoke(check, 2);
      } catch (NoSuchMethodException beforeVersion10) {
        // That level was then the default.
      }
      return check.checkIndex().clean;
    }
  }
}
