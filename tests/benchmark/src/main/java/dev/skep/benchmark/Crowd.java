package dev.skep.benchmark;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.thrift.TException;

/** Many clients at once. Their replies are kept, and checked once the clock has stopped. */
final class Crowd {
  @FunctionalInterface
  interface Task {
    void run(int member) throws Exception;
  }

  /** Makes one call, and returns the check of its reply. */
  @FunctionalInterface
  interface Mix {
    Runnable call(Client client, int member) throws TException;
  }

  private Crowd() {}

  /** One sample is the time that passed, over the calls that all members made in it. */
  static Operation.Body of(int members, Duration length, Mix mix) {
    return (side, samples) -> {
      Queue<Runnable> checks = new ConcurrentLinkedQueue<>();
      Queue<Double> waits = new ConcurrentLinkedQueue<>();
      AtomicLong start = new AtomicLong();
      AtomicLong end = new AtomicLong(Long.MIN_VALUE);
      Phaser connected =
          new Phaser(members) {
            @Override
            protected boolean onAdvance(int phase, int parties) {
              start.set(System.nanoTime());
              return true;
            }
          };
      each(
          members,
          member -> {
            try (Client client = side.connect()) {
              // Apache's server sets a connection up on its first call.
              client.get_database(Workload.DATABASE);
              connected.arriveAndAwaitAdvance();
              long now = System.nanoTime();
              do {
                long before = now;
                checks.add(mix.call(client, member));
                now = System.nanoTime();
                waits.add((now - before) / 1e6);
              } while (now - start.get() < length.toNanos());
              end.accumulateAndGet(now, Math::max);
            } finally {
              connected.forceTermination();
            }
          });
      checks.forEach(Runnable::run);
      samples.add((end.get() - start.get()) / 1e6 / waits.size(), List.copyOf(waits));
    };
  }

  /** Runs a task on this many threads, and waits for them all. */
  static void each(int members, Task task) throws Exception {
    all(
        IntStream.range(0, members)
            .<Callable<Boolean>>mapToObj(
                member ->
                    () -> {
                      task.run(member);
                      return true;
                    })
            .toList());
  }

  /** Runs each task on a thread of its own, and returns their results in order. */
  static <T> List<T> all(List<Callable<T>> tasks) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(tasks.size());
    try {
      List<T> results = new ArrayList<>();
      for (Future<T> done : threads.invokeAll(tasks)) {
        results.add(done.get());
      }
      return results;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Exception cause ? cause : e;
    } finally {
      threads.shutdown();
    }
  }
}
