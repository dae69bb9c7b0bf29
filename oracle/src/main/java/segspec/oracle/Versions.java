package segspec.oracle;

import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.util.Version;

/** Calls what only some versions of Lucene have, so that one source serves all. */
final class Versions {
  private Versions() {}

  static boolean atLeast(int major, int minor) {
    return Version.LATEST.onOrAfter(Version.fromBits(major, minor, 0));
  }

  static Class<?> type(String name) throws Exception {
    return Class.forName("org.apache.lucene." + name);
  }

  static Object create(String name, Object... arguments) throws Exception {
    return fitting(Arrays.asList(type(name).getConstructors()), arguments).newInstance(arguments);
  }

  /** A class as {@code target} stands for its static methods. */
  static Object call(Object target, String name, Object... arguments) throws Exception {
    Method method = fitting(methods(target, name), arguments);
    method.setAccessible(true);
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException thrown) {
      throw thrown.getCause() instanceof Exception cause ? cause : thrown;
    }
  }

  static boolean has(Object target, String name) {
    return !methods(target, name).isEmpty();
  }

  private static List<Method> methods(Object target, String name) {
    List<Method> methods = new ArrayList<>();
    Class<?> type = target instanceof Class<?> named ? named : target.getClass();
    for (; type != null; type = type.getSuperclass()) {
      methods.addAll(Arrays.asList(type.getDeclaredMethods()));
    }
    methods.removeIf(method -> !method.getName().equals(name));
    return methods;
  }

  private static <T extends Executable> T fitting(List<T> candidates, Object[] arguments) {
    return candidates.stream().filter(it -> takes(it, arguments)).findFirst().orElseThrow();
  }

  private static boolean takes(Executable candidate, Object[] arguments) {
    Class<?>[] types = candidate.getParameterTypes();
    boolean fits = types.length == arguments.length;
    for (int at = 0; fits && at < types.length; at++) {
      Object argument = arguments[at];
      boolean isScalar = argument instanceof Number || argument instanceof Boolean;
      fits = types[at].isPrimitive() ? isScalar : argument == null || types[at].isInstance(argument);
    }
    return fits;
  }
}
