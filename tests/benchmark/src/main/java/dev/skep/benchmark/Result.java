package dev.skep.benchmark;

import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** One operation's samples on each side. A side that cannot do it has none. */
record Result(String operation, List<Samples> sides) {
  static Result empty(String operation, int sides) {
    return new Result(operation, Stream.generate(Samples::new).limit(sides).toList());
  }

  boolean isMeasured() {
    return sides.stream().anyMatch(side -> side.count() > 0);
  }

  /** The CPU time of the last side's client. */
  double client() {
    return sides.get(sides.size() - 1).floor();
  }

  /** The first side's median over the second's; NaN unless both have one. */
  double ratio() {
    return sides.size() == 2 ? sides.get(0).median() / sides.get(1).median() : Double.NaN;
  }

  /** Of those that are numbers. */
  static double geometricMean(DoubleStream values) {
    return Math.exp(values.filter(Double::isFinite).map(Math::log).average().orElse(Double.NaN));
  }
}
