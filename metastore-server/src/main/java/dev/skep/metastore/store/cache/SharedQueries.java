package dev.skep.metastore.store.cache;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lets callers that arrive together share one query. While few queries run, a caller runs its own
 * at once. Otherwise it waits for one of them to end, and the next query asks for all who wait. So
 * every answer comes from a query that began after its question was put.
 *
 * <p>Nobody inherits another's trouble: a caller whose shared query fails, or has not answered in
 * time, asks alone. A caller must hold no connection.
 */
public final class SharedQueries<Q, A> {
  private static final int MOST_QUESTIONS = 256;

  private final class Caller {
    final Q question;
    final CountDownLatch woken = new CountDownLatch(1);
    volatile @Nullable A answer;

    /** When its turn to run a query began, by {@link System#nanoTime}. */
    long leadsSince;

    Caller(Q question) {
      this.question = question;
    }
  }

  private final int atOnce;
  private final long patience;
  private final Function<List<Q>, A> query;
  private final List<Caller> leaders = new ArrayList<>();
  private final Queue<Caller> waiting = new ArrayDeque<>();

  /**
   * Makes the queue for one kind of query.
   *
   * @param atOnce how many queries run before callers begin to wait
   * @param patience how long a caller waits for others, and how long a query counts as running
   * @param query gives one answer to several questions. Many threads will read that answer
   */
  public SharedQueries(int atOnce, Duration patience, Function<List<Q>, A> query) {
    this.atOnce = atOnce;
    this.patience = patience.toNanos();
    this.query = query;
  }

  /** The answer may cover other questions too. */
  public A ask(Q question) {
    Caller caller = new Caller(question);
    if (leadOrQueue(caller)) {
      return lead(caller);
    }
    await(caller);
    A answer = caller.answer;
    if (answer != null) {
      return answer;
    }
    return leaveQueue(caller) ? lead(caller) : query.apply(List.of(question));
  }

  /** Returns whether the caller leads. */
  private synchronized boolean leadOrQueue(Caller caller) {
    long now = System.nanoTime();
    if (leaders.size() >= atOnce && now - leaders.get(0).leadsSince > patience) {
      leaders.remove(0);
    }
    if (leaders.size() >= atOnce) {
      waiting.add(caller);
      return false;
    }
    caller.leadsSince = now;
    leaders.add(caller);
    return true;
  }

  private void await(Caller caller) {
    try {
      boolean unused = caller.woken.await(patience, TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns whether the caller has been made a leader. */
  private synchronized boolean leaveQueue(Caller caller) {
    if (leaders.contains(caller)) {
      return true;
    }
    waiting.remove(caller);
    return false;
  }

  private A lead(Caller leader) {
    List<Caller> followers = new ArrayList<>();
    A answer = null;
    try {
      answer = query.apply(gather(leader, followers));
      return answer;
    } finally {
      Caller next = passOn(leader);
      if (next != null) {
        next.woken.countDown();
      }
      for (Caller follower : followers) {
        follower.answer = answer;
        follower.woken.countDown();
      }
    }
  }

  /** Moves those who wait to the followers, and gives everyone's questions. */
  private synchronized List<Q> gather(Caller leader, List<Caller> followers) {
    List<Q> questions = new ArrayList<>(1 + waiting.size());
    questions.add(leader.question);
    while (!waiting.isEmpty() && questions.size() < MOST_QUESTIONS) {
      Caller follower = waiting.remove();
      followers.add(follower);
      questions.add(follower.question);
    }
    return questions;
  }

  /** Gives the leader's place, if it still has it, to the first who waits. */
  private synchronized @Nullable Caller passOn(Caller leader) {
    Caller next = leaders.remove(leader) ? waiting.poll() : null;
    if (next != null) {
      next.leadsSince = System.nanoTime();
      leaders.add(next);
    }
    return next;
  }
}
