package segspec.oracle;

import static org.apache.lucene.search.DocIdSetIterator.NO_MORE_DOCS;

import java.io.IOException;
import java.util.*;
import org.apache.lucene.codecs.KnnVectorsReader;
import org.apache.lucene.codecs.perfield.PerFieldKnnVectorsFormat;
import org.apache.lucene.index.*;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.hnsw.HnswGraph;

/** Digests of norms, doc values, points and vectors. */
final class Columns {
  private Columns() {}

  static void numbers(SortedNumericDocValues values, Digest digest) throws IOException {
    while (values.nextDoc() != NO_MORE_DOCS) {
      for (int left = values.docValueCount(); left > 0; left--) {
        digest.add(values.docID(), values.nextValue());
      }
    }
  }

  static void docValues(LeafReader reader, FieldInfo field, Digest digest) throws IOException {
    switch (field.getDocValuesType()) {
      case NUMERIC, SORTED_NUMERIC -> numbers(DocValues.getSortedNumeric(reader, field.name), digest);
      case BINARY -> {
        BinaryDocValues values = reader.getBinaryDocValues(field.name);
        while (values.nextDoc() != NO_MORE_DOCS) {
          digest.add(values.docID());
          digest.add(values.binaryValue());
        }
      }
      default -> {
        SortedSetDocValues values = DocValues.getSortedSet(reader, field.name);
        while (values.nextDoc() != NO_MORE_DOCS) {
          for (int left = values.docValueCount(); left > 0; left--) {
            digest.add(values.docID());
            digest.add(values.lookupOrd(values.nextOrd()));
          }
        }
      }
    }
  }

  private record Point(int document, byte[] value) {}

  /** All points, and then those in boxes between two of them. */
  static void points(PointValues values, Digest digest) throws IOException {
    List<Point> found = inBox(values, values.getMinPackedValue(), values.getMaxPackedValue());
    List<Point> all = List.copyOf(found);
    int size = values.getBytesPerDimension();
    Dice dice = new Dice();
    for (int round = 0; round < 20; round++) {
      byte[] least = all.get(dice.below(all.size())).value.clone();
      byte[] greatest = all.get(dice.below(all.size())).value.clone();
      for (int at = 0; at < least.length; at += size) {
        if (Arrays.compareUnsigned(least, at, at + size, greatest, at, at + size) > 0) {
          byte[] higher = Arrays.copyOfRange(least, at, at + size);
          System.arraycopy(greatest, at, least, at, size);
          System.arraycopy(higher, 0, greatest, at, size);
        }
      }
      found.addAll(inBox(values, least, greatest));
    }
    for (Point point : found) {
      digest.add(point.document);
      digest.add(new BytesRef(point.value));
    }
  }

  private static List<Point> inBox(PointValues values, byte[] least, byte[] greatest)
      throws IOException {
    int size = values.getBytesPerDimension();
    int end = size * values.getNumIndexDimensions();
    List<Point> points = new ArrayList<>();
    values.intersect(
        new PointValues.IntersectVisitor() {
          @Override
          public void visit(int document) {
            throw new IllegalStateException("no cell is said to lie inside");
          }

          @Override
          public void visit(int document, byte[] value) {
            if (compare(value, value) == PointValues.Relation.CELL_CROSSES_QUERY) {
              points.add(new Point(document, value.clone()));
            }
          }

          @Override
          public PointValues.Relation compare(byte[] low, byte[] high) {
            for (int at = 0; at < end; at += size) {
              if (Arrays.compareUnsigned(low, at, at + size, greatest, at, at + size) > 0
                  || Arrays.compareUnsigned(high, at, at + size, least, at, at + size) < 0) {
                return PointValues.Relation.CELL_OUTSIDE_QUERY;
              }
            }
            return PointValues.Relation.CELL_CROSSES_QUERY;
          }
        });
    return points;
  }

  /** Gives the number of vectors. */
  static int vectors(SegmentReader reader, FieldInfo field, Digest digest) throws Exception {
    boolean isBytes = field.getVectorEncoding() == VectorEncoding.BYTE;
    Object values = isBytes ? reader.getByteVectorValues(field.name) : reader.getFloatVectorValues(field.name);
    int count = rows(values, digest);
    KnnVectorsReader own =
        ((PerFieldKnnVectorsFormat.FieldsReader) reader.getVectorReader()).getFieldReader(field.name);
    if (field.name.startsWith("quantized")) {
      String getter = "getQuantizedVectorValues";
      boolean knowsCopies = Versions.has(values, getter);
      rows(knowsCopies ? Versions.call(values, getter) : Versions.call(own, getter, field.name), digest);
    }
    HnswGraph graph = (HnswGraph) Versions.call(own, "getGraph", field.name);
    for (int level = 0; count > 0 && level < graph.numLevels(); level++) {
      List<Integer> nodes = new ArrayList<>();
      graph.getNodesOnLevel(level).forEachRemaining((int node) -> nodes.add(node));
      for (int node : nodes) {
        digest.add(level, node);
        graph.seek(level, node);
        for (int next = graph.nextNeighbor(); next != NO_MORE_DOCS; next = graph.nextNeighbor()) {
          digest.add(next);
        }
      }
    }
    return count;
  }

  private static int rows(Object values, Digest digest) throws Exception {
    int count = (Integer) Versions.call(values, "size");
    boolean hasOrdinals = Versions.atLeast(10, 0);
    for (int ordinal = 0; ordinal < count; ordinal++) {
      Object[] which = hasOrdinals ? new Object[] {ordinal} : new Object[0];
      digest.add((Integer) Versions.call(values, hasOrdinals ? "ordToDoc" : "nextDoc", which));
      Object vector = Versions.call(values, "vectorValue", which);
      if (vector instanceof float[] floats) {
        for (float part : floats) {
          digest.add(Float.floatToRawIntBits(part));
        }
      } else {
        digest.add(new BytesRef((byte[]) vector));
      }
    }
    return count;
  }
}
