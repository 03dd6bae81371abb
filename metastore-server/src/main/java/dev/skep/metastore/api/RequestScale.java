package dev.skep.metastore.api;

import dev.skep.metastore.rpc.RequestWeigher;

/**
 * What a request takes while it is decoded, copied, encoded and sent to the database. The numbers
 * are fitted to the largest request of each shape that a heap can serve, which MemoryIT checks.
 */
public record RequestScale(boolean logsEvents, boolean hasDerby) implements RequestWeigher {
  @Override
  public long weigh(String method, Counts request) {
    // Derby's own copies of a row are in this heap too.
    return (method.contains("partitions") ? ofBatch(request) : ofWhole(request))
        + (hasDerby ? 4 * request.longestText() : 0);
  }

  /** Partitions are encoded one by one, and the texts that they repeat are held once. */
  private static long ofBatch(Counts request) {
    return request.bytes() * 3 / 2
        + 6 * request.objects()
        + 32 * request.entries()
        + 5 * request.longestText()
        + 1200 * request.mostStructs()
        + 150 * request.mostValues();
  }

  /** An event holds the object again, as JSON. */
  private long ofWhole(Counts request) {
    long weight =
        5 * request.bytes()
            + 16 * request.objects()
            + 120 * request.entries()
            + request.longestText() * 3 / 2;
    return logsEvents ? 2 * weight : weight;
  }
}
