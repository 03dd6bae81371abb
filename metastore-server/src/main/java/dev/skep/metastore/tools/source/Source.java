package dev.skep.metastore.tools.source;

import dev.skep.metastore.tools.remote.Remote;
import java.util.Optional;

/** What a copy reads: a running metastore, or a backup. */
public interface Source {
  Coverage coverage();

  /** Tells the survey every name that its scope reaches, and the number of partitions. */
  void sizeUp(Survey survey);

  /** Sends what the scope covers, and the catalogs and databases that this lives in. */
  void sendTo(Scope scope, Sink sink);

  /** What {@link #sendTo} leaves out. */
  default Skips skips() {
    return Skips.NONE;
  }

  /** The metastore, unless it is a file. */
  Optional<Remote> server();
}
