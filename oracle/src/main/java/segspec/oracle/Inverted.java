package segspec.oracle;

import static org.apache.lucene.search.DocIdSetIterator.NO_MORE_DOCS;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.index.*;
import org.apache.lucene.util.BytesRef;

/** Digests of terms, postings and term vectors. */
final class Inverted {
  private Inverted() {}

  static void scan(Terms terms, Digest digest) throws IOException {
    TermsEnum cursor = terms.iterator();
    for (BytesRef term = cursor.next(); term != null; term = cursor.next()) {
      digest.add(term);
      digest.add(cursor.docFreq(), cursor.totalTermFreq());
      PostingsEnum postings = cursor.postings(null, PostingsEnum.ALL);
      while (postings.nextDoc() != NO_MORE_DOCS) {
        digest.add(postings.docID(), postings.freq());
        occurrences(postings, terms.hasPositions(), digest);
      }
    }
  }

  private static void occurrences(PostingsEnum postings, boolean areKept, Digest digest)
      throws IOException {
    for (int left = areKept ? postings.freq() : 0; left > 0; left--) {
      digest.add(Math.max(postings.nextPosition(), 0), postings.startOffset(), postings.endOffset());
      digest.add(postings.getPayload());
    }
  }

  /** Seeks terms, and bytes near them. */
  static void seeks(Terms terms, Digest digest) throws IOException {
    List<byte[]> all = all(terms);
    TermsEnum cursor = terms.iterator();
    Dice dice = new Dice();
    for (int round = 0; round < 400; round++) {
      byte[] target = all.get(dice.below(all.size()));
      if (round % 2 == 1) {
        target = Arrays.copyOf(target, dice.below(target.length + 1) + 1);
        target[target.length - 1] += (byte) (round % 4 == 1 ? dice.below(256) : 0);
      }
      digest.add(cursor.seekExact(new BytesRef(target)) ? cursor.totalTermFreq() : -1);
      boolean isAtTerm = cursor.seekCeil(new BytesRef(target)) != TermsEnum.SeekStatus.END;
      for (int left = dice.below(60); isAtTerm && left >= 0; left--) {
        digest.add(cursor.term());
        digest.add(cursor.totalTermFreq());
        isAtTerm = cursor.next() != null;
      }
    }
  }

  static List<byte[]> all(Terms terms) throws IOException {
    List<byte[]> all = new ArrayList<>();
    TermsEnum cursor = terms.iterator();
    for (BytesRef term = cursor.next(); term != null; term = cursor.next()) {
      all.add(Arrays.copyOfRange(term.bytes, term.offset, term.offset + term.length));
    }
    return all;
  }

  /** Advances through each term in steps of several sizes, with and without its positions. */
  static void advances(Terms terms, Digest digest) throws IOException {
    TermsEnum cursor = terms.iterator();
    Dice dice = new Dice();
    while (cursor.next() != null) {
      for (int round = 0; round < (cursor.docFreq() < 100 ? 2 : 12); round++) {
        boolean isBare = round % 2 == 1;
        PostingsEnum postings = cursor.postings(null, isBare ? PostingsEnum.NONE : PostingsEnum.ALL);
        int longest = 40 << (round / 2 * 5 / 2);
        while (postings.advance(postings.docID() + 1 + dice.below(longest)) != NO_MORE_DOCS) {
          digest.add(postings.docID(), isBare ? 1 : postings.freq());
          occurrences(postings, dice.below(2) == 0 && !isBare && terms.hasPositions(), digest);
        }
      }
    }
  }

  static void termVectors(LeafReader reader, Digest digest) throws IOException {
    TermVectors vectors = reader.termVectors();
    for (int id = 0; id < reader.maxDoc(); id++) {
      Fields fields = vectors.get(id);
      for (String name : fields == null ? List.<String>of() : fields) {
        Terms terms = fields.terms(name);
        TermsEnum cursor = terms.iterator();
        for (BytesRef term = cursor.next(); term != null; term = cursor.next()) {
          digest.add(id, reader.getFieldInfos().fieldInfo(name).number, cursor.totalTermFreq());
          digest.add(term);
          PostingsEnum postings = cursor.postings(null, PostingsEnum.ALL);
          postings.nextDoc();
          occurrences(postings, terms.hasPositions() || terms.hasOffsets(), digest);
        }
      }
    }
  }
}
