package dev.skep.metastore.tools.source;

import dev.skep.thrift.SetupException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Runs work on a few threads, and hands its results to the caller in the order in which it was
 * started. The caller waits while too much is under way, which bounds the memory. Only one thread
 * may call it.
 */
public final class Lanes implements AutoCloseable {
  private static final int THREADS = 4;

  /** Steps that have no work of their own hold little, and must not keep the threads idle. */
  private static final int MOST_STEPS = 64;

  /** Of the work that this thread is doing, if it is a lane. */
  private static final ThreadLocal<CountDownLatch> TURN = new ThreadLocal<>();

  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
  private final boolean overlaps;
  private final Deque<Step> steps = new ArrayDeque<>();

  /**
   * What the caller is to do once some work has ended.
   *
   * @param turn opens when the step has become the first
   */
  private record Step(Future<?> work, CountDownLatch turn, Runnable action) {}

  /** Unless the work may overlap, the caller does each piece itself, as it starts it. */
  public Lanes(boolean overlaps) {
    this.overlaps = overlaps;
  }

  /** Work begins in order, so it may {@link #await} any that was started before it. */
  public <T> void start(FutureTask<T> task, Consumer<T> withResult) {
    CountDownLatch turn = new CountDownLatch(1);
    if (overlaps) {
      threads.execute(
          () -> {
            TURN.set(turn);
            task.run();
          });
    } else {
      task.run();
    }
    add(new Step(task, turn, () -> withResult.accept(await(task))));
  }

  <T> void start(Callable<T> work, Consumer<T> withResult) {
    start(new FutureTask<>(work), withResult);
  }

  /** The same, for work that has no result. */
  public void start(Runnable work) {
    start(Executors.callable(work), none -> {});
  }

  /** Has the caller run an action, once all that was started before it has ended. */
  public void then(Runnable action) {
    if (steps.isEmpty()) {
      action.run();
    } else {
      add(new Step(steps.getLast().work(), new CountDownLatch(1), action));
    }
  }

  private void add(Step step) {
    steps.add(step);
    takeSteps(
        () ->
            steps.getFirst().work().isDone()
                || steps.size() > MOST_STEPS
                || steps.stream().map(Step::work).distinct().count() > THREADS);
  }

  /** Waits for all the work, and throws what the first to fail has thrown. */
  public void finish() {
    takeSteps(() -> true);
  }

  private void takeSteps(BooleanSupplier isDue) {
    while (!steps.isEmpty()) {
      steps.getFirst().turn().countDown();
      if (!isDue.getAsBoolean()) {
        return;
      }
      steps.remove().action().run();
    }
  }

  /**
   * In a lane, waits until all that was started before this work has ended. What follows then
   * happens in the order that it would have on one thread. Never call it while holding a lock.
   */
  public static void awaitTurn() {
    CountDownLatch turn = TURN.get();
    try {
      if (turn != null && turn.getCount() > 0) {
        turn.await();
      }
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  private static SetupException interrupted(InterruptedException e) {
    Thread.currentThread().interrupt();
    return new SetupException("The copy was interrupted. Run it again.", e);
  }

  /** Returns the work's result, or throws what it has thrown. */
  public static <T> T await(Future<T> work) {
    try {
      return work.get();
    } catch (InterruptedException e) {
      throw interrupted(e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e);
    }
  }

  /** Waits for the calls in flight, which have timeouts, so that the report can name them. */
  @Override
  public void close() {
    threads.shutdownNow();
    try {
      threads.awaitTermination(1, TimeUnit.HOURS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
