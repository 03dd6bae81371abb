package dev.skep.metastore.catalog.files;

import dev.skep.metastore.model.Location;
import dev.skep.metastore.store.format.StoredTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The work on files that a write will probably need. Done first, it saves the attempt that would
 * only find that out. A wrong forecast costs time and nothing else.
 *
 * @param made directories to make. Those that the write does not need are removed again
 * @param measured directories whose files to count. Those that had to be made have none
 * @param table the table for whose partitions they are made
 * @param sought files to look for
 */
public record Forecast(
    List<Location> made,
    List<Location> measured,
    @Nullable StoredTable table,
    List<Location> sought) {
  public static final Forecast NONE = new Forecast(List.of(), List.of());

  public Forecast(List<Location> made, List<Location> measured) {
    this(made, measured, null);
  }

  public Forecast(List<Location> made, List<Location> measured, @Nullable StoredTable table) {
    this(made, measured, table, List.of());
  }
}
