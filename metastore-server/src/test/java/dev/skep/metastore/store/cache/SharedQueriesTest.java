package dev.skep.metastore.store.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

/** Which query answers a caller. */
class SharedQueriesTest {
  private static final Duration NEVER = Duration.ofHours(1);

  private record Query(List<String> questions, CompletableFuture<String> answer) {}

  private final BlockingQueue<Query> begun = new LinkedBlockingQueue<>();
  private final List<Thread> threads = new ArrayList<>();
  private SharedQueries<String, String> queries;

  private void allow(int atOnce, Duration patience) {
    queries =
        new SharedQueries<>(
            atOnce,
            patience,
            questions -> {
              Query query = new Query(questions, new CompletableFuture<>());
              begun.add(query);
              return query.answer().join();
            });
  }

  /** Returns once the caller waits, for its own query or for others. */
  private Future<String> ask(String question) {
    FutureTask<String> task = new FutureTask<>(() -> queries.ask(question));
    Thread thread = new Thread(task);
    threads.add(thread);
    thread.start();
    while (thread.isAlive() && !thread.getState().name().endsWith("WAITING")) {
      Thread.onSpinWait();
    }
    return task;
  }

  private CompletableFuture<String> next(String... questions) throws InterruptedException {
    Query query = begun.take();
    assertThat(query.questions()).containsExactly(questions);
    return query.answer();
  }

  @Test
  void thoseWhoArriveDuringAQueryShareTheNextAndNeverThatOne() throws Exception {
    allow(1, NEVER);
    Future<String> a = ask("a");
    Future<String> b = ask("b");
    Future<String> c = ask("c");
    next("a").complete("first");
    CompletableFuture<String> second = next("b", "c");
    Future<String> sameAgain = ask("b");
    second.complete("second");
    next("b").complete("third");

    assertThat(List.of(a.get(), b.get(), c.get(), sameAgain.get()))
        .containsExactly("first", "second", "second", "third");
  }

  @Test
  void nobodyWaitsWhileAPlaceIsFree() throws Exception {
    allow(2, NEVER);
    for (int round = 0; round < 2; round++) {
      Future<String> a = ask("a");
      CompletableFuture<String> first = next("a");
      Future<String> b = ask("b");
      next("b").complete("second");
      assertThat(b.get()).isEqualTo("second");
      first.complete("first");
      assertThat(a.get()).isEqualTo("first");
    }
  }

  @Test
  void aFailureIsOnlyTheLeaders() throws Exception {
    allow(1, NEVER);
    Future<String> a = ask("a");
    Future<String> b = ask("b");
    Future<String> c = ask("c");
    next("a").completeExceptionally(new IllegalStateException("lost"));
    next("b", "c").completeExceptionally(new IllegalStateException("lost again"));
    next("c").complete("alone");

    assertThatThrownBy(a::get).hasRootCauseMessage("lost");
    assertThatThrownBy(b::get).hasRootCauseMessage("lost again");
    assertThat(c.get()).isEqualTo("alone");
    Future<String> later = ask("d");
    next("d").complete("later");
    assertThat(later.get()).isEqualTo("later");
  }

  @Test
  void aQueryThatStallsHoldsUpNobodyElse() throws Exception {
    allow(1, Duration.ofMillis(50));
    Future<String> stalled = ask("a");
    CompletableFuture<String> first = next("a");
    for (String question : List.of("b", "c")) {
      Future<String> other = ask(question);
      next(question).complete("own");
      assertThat(other.get()).isEqualTo("own");
    }
    first.complete("late");
    assertThat(stalled.get()).isEqualTo("late");
  }

  @Test
  void aFollowerThatStopsWaitingAsksAlone() throws Exception {
    allow(1, NEVER);
    Future<String> a = ask("a");
    Future<String> b = ask("b");
    Future<String> c = ask("c");
    next("a").complete("first");
    CompletableFuture<String> stalled = next("b", "c");

    threads.get(2).interrupt();

    next("c").complete("alone");
    assertThat(c.get()).isEqualTo("alone");
    stalled.complete("late");
    assertThat(List.of(a.get(), b.get())).containsExactly("first", "late");
  }
}
