package segspec.oracle;

/** Choices that the tests in Rust make too. */
final class Dice {
  private long state = 1;

  int below(long limit) {
    state = state * 6364136223846793005L + 1442695040888963407L;
    return (int) ((state >>> 33) % limit);
  }
}
