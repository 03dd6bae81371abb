package dev.skep.benchmark;

import dev.skep.thrift.SetupException;
import java.util.Arrays;
import java.util.List;
import org.apache.thrift.TException;

/** Warms metastores until they are steady, then measures them in turns. */
final class Rounds {
  private static final double NOTABLE_GAIN = 0.97;
  private static final int STEADY_ROUNDS = 3;

  private final Size size;
  private final List<Side> sides;

  Rounds(Size size, List<Side> sides) {
    this.size = size;
    this.sides = sides;
  }

  /** Returns a result for each operation. That of one that was not chosen has no samples. */
  List<Result> measure(List<Operation> operations) throws Exception {
    List<Result> results =
        operations.stream().map(one -> Result.empty(one.name(), sides.size())).toList();
    List<Operation> chosen = operations.stream().filter(one -> size.includes(one.name())).toList();
    if (!chosen.isEmpty()) {
      for (Side side : sides) {
        warm(side, chosen);
      }
      count(chosen, results.stream().filter(one -> size.includes(one.operation())).toList());
    }
    return results;
  }

  private void count(List<Operation> operations, List<Result> results) throws Exception {
    for (int round = 0; round < size.rounds(); round++) {
      Progress.say("Round %s of %s", round + 1, size.rounds());
      for (int i = 0; i < operations.size(); i++) {
        for (int turn = 0; turn < sides.size(); turn++) {
          int side = (round + turn) % sides.size();
          take(sides.get(side), operations.get(i), results.get(i).sides().get(side));
        }
      }
    }
  }

  /** Until three rounds in a row have not beaten the best by 3%, in the mean of all operations. */
  private void warm(Side side, List<Operation> operations) throws Exception {
    double best = Double.MAX_VALUE;
    int steady = 0;
    for (int round = 1; round <= size.mostWarmUps() && steady < STEADY_ROUNDS; round++) {
      double[] medians = new double[operations.size()];
      for (int i = 0; i < medians.length; i++) {
        medians[i] = take(side, operations.get(i), new Samples()).median();
      }
      double mean = Result.geometricMean(Arrays.stream(medians));
      steady = mean < best * NOTABLE_GAIN ? 0 : steady + 1;
      best = Math.min(best, mean);
      Progress.say("Warming %s, round %s: %s ms", side.name(), round, Report.number(mean));
    }
    if (steady < STEADY_ROUNDS) {
      Report.line(side.name() + " did not become steady, so do not quote its times below.");
    }
  }

  private Samples take(Side side, Operation operation, Samples samples) throws Exception {
    long end = System.nanoTime() + size.turn().toNanos();
    try {
      do {
        operation.body().run(side, samples);
      } while (System.nanoTime() - end < 0);
    } catch (TException | SetupException e) {
      throw new SetupException(
          "%s failed at '%s': %s"
              .formatted(side.name(), operation.name(), SetupException.reason(e)),
          e);
    }
    return samples;
  }
}
