import java.util.stream.IntStream;

/** Null pointers, stack overflows and safepoints, which the JVM gets by signals, and a child. */
public class Habits {
  static int recurse(int depth) {
    return recurse(depth + 1) + 1;
  }

  static int lengthOf(String text) {
    try {
      return text.length();
    } catch (NullPointerException expected) {
      return -1;
    }
  }

  public static void main(String[] arguments) throws Exception {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("leaving")));
    IntStream numbers = IntStream.range(0, 20_000_000).parallel();
    System.out.println(numbers.map(i -> lengthOf(i % 100_000 == 0 ? null : "n" + i)).sum());
    for (int round = 0; round < 20; round++) {
      try {
        recurse(0);
      } catch (StackOverflowError expected) {
        System.gc();
      }
    }
    System.out.println(new ProcessBuilder("sh", "-c", "exit 7").start().waitFor());
  }
}
