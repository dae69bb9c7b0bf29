package segspec.oracle;

import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.*;
import org.apache.lucene.util.BytesRef;

/** Tokens that are given one by one. */
final class Tokens extends TokenStream {
  private record Token(BytesRef term, int gap, int start, int end, BytesRef payload, int frequency) {}

  private final BytesTermAttribute term = addAttribute(BytesTermAttribute.class);
  private final PositionIncrementAttribute gap = addAttribute(PositionIncrementAttribute.class);
  private final OffsetAttribute offsets = addAttribute(OffsetAttribute.class);
  private final PayloadAttribute payload = addAttribute(PayloadAttribute.class);
  private final TermFrequencyAttribute frequency = addAttribute(TermFrequencyAttribute.class);
  private final List<Token> tokens = new ArrayList<>();
  private int start;
  private int next;

  Tokens add(String term, int gap, int length, BytesRef payload) {
    start += Math.min(gap, 1000) * 5 + length % 3;
    tokens.add(new Token(new BytesRef(term), gap, start, start + length, payload, 1));
    return this;
  }

  Tokens add(String term, int frequency) {
    tokens.add(new Token(new BytesRef(term), 1, start, start, null, frequency));
    return this;
  }

  @Override
  public boolean incrementToken() {
    if (next == tokens.size()) {
      return false;
    }
    Token token = tokens.get(next++);
    clearAttributes();
    term.setBytesRef(token.term);
    gap.setPositionIncrement(token.gap);
    offsets.setOffset(token.start, token.end);
    payload.setPayload(token.payload);
    frequency.setTermFrequency(token.frequency);
    return true;
  }
}
