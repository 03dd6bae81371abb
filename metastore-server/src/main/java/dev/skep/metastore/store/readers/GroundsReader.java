package dev.skep.metastore.store.readers;

import dev.skep.metastore.model.Principal;
import dev.skep.metastore.store.cache.Cache;
import dev.skep.metastore.store.rows.Grounds;
import dev.skep.metastore.store.rows.StampRows;
import dev.skep.metastore.store.rows.Transaction;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Remembers why someone has a right. That counts only once a query has confirmed it. */
public final class GroundsReader {
  /** Longer chains of roles are not remembered, which bounds the size of a shared query. */
  private static final int MOST_MEMBERSHIPS = 16;

  private static final int BYTES_PER_NAME = 80;

  private record Key(List<Principal> who, Record what) implements Cache.Key<Known> {
    @Override
    public Class<Known> type() {
      return Known.class;
    }
  }

  /** Its size includes the key's, since a user may have hundreds of groups. */
  private record Known(Grounds grounds, long bytes) implements Cache.Sized {}

  private final Cache cache;
  private final StampReader stamps;

  public GroundsReader(Cache cache, StampReader stamps) {
    this.cache = cache;
    this.stamps = stamps;
  }

  /** They may be stale. */
  public @Nullable Grounds remembered(List<Principal> who, Record what) {
    Known known = cache.get(new Key(who, what));
    return known == null ? null : known.grounds();
  }

  public void remember(List<Principal> who, Record what, Grounds grounds) {
    if (grounds.memberships().size() <= MOST_MEMBERSHIPS) {
      long bytes = BYTES_PER_NAME * (5L + 2L * grounds.memberships().size());
      for (Principal principal : who) {
        bytes += BYTES_PER_NAME + 2L * principal.name().length();
      }
      cache.put(new Key(who, what), new Known(grounds, bytes));
    }
  }

  /** Asks the database whether the remembered grounds stand, and forgets them if in doubt. */
  public boolean confirm(List<Principal> who, Record what) {
    return confirm(stamps::ask, who, what);
  }

  /** The same within a transaction. */
  public boolean confirm(Transaction rows, List<Principal> who, Record what) {
    return confirm(rows::stamps, who, what);
  }

  private boolean confirm(
      Function<StampRows.Question, StampRows.Answer> database, List<Principal> who, Record what) {
    Grounds grounds = remembered(who, what);
    if (grounds == null) {
      return false;
    }
    if (database.apply(new StampRows.Question(List.of(), List.of(), grounds)).confirms(grounds)) {
      return true;
    }
    cache.remove(new Key(who, what));
    return false;
  }
}
