package segspec.oracle;

import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import org.apache.lucene.util.BytesRef;

/** The CRC-32 of numbers of eight bytes, and of bytes after their length. */
final class Digest {
  private final CRC32 checksum = new CRC32();

  void add(long... numbers) {
    for (long number : numbers) {
      checksum.update(ByteBuffer.allocate(Long.BYTES).putLong(number).array());
    }
  }

  void add(BytesRef bytes) {
    add(bytes == null ? 0 : bytes.length);
    if (bytes != null) {
      checksum.update(bytes.bytes, bytes.offset, bytes.length);
    }
  }

  long value() {
    return checksum.getValue();
  }
}
