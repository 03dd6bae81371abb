package dev.skep.metastore.model;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Lists whose elements exist only while they are used, so that a reply can exceed the heap. */
public final class Lazy {
  private Lazy() {}

  public static <A, B> List<B> map(List<A> source, Function<? super A, ? extends B> convert) {
    return of(source.size(), index -> convert.apply(source.get(index)));
  }

  /** Tests each element now, and keeps only its position. */
  public static <T> List<T> filter(List<T> source, Predicate<? super T> test) {
    int[] kept = IntStream.range(0, source.size()).filter(i -> test.test(source.get(i))).toArray();
    return kept.length == source.size() ? source : of(kept.length, i -> source.get(kept[i]));
  }

  /** Consecutive parts of this size. The last may be shorter. */
  public static <T> List<List<T>> batches(List<T> all, int size) {
    return of(
        (all.size() + size - 1) / size,
        index -> all.subList(index * size, Math.min(all.size(), (index + 1) * size)));
  }

  public static <T> List<T> concat(List<List<T>> lists) {
    List<List<T>> parts = lists.stream().filter(list -> !list.isEmpty()).toList();
    int[] starts = new int[parts.size() + 1];
    for (int i = 0; i < parts.size(); i++) {
      starts[i + 1] = starts[i] + parts.get(i).size();
    }
    return of(
        starts[parts.size()],
        index -> {
          int found = Arrays.binarySearch(starts, index);
          int part = found < 0 ? -found - 2 : found;
          return parts.get(part).get(index - starts[part]);
        });
  }

  public static <T> List<T> of(int size, IntFunction<? extends T> element) {
    class View extends AbstractList<T> implements RandomAccess {
      @Override
      public T get(int index) {
        return element.apply(Objects.checkIndex(index, size));
      }

      @Override
      public int size() {
        return size;
      }
    }
    return new View();
  }
}
