package dev.skep.metastore.tools.catchup;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skep.metastore.tools.catchup.EventTrail.Mark;
import dev.skep.thrift.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;

/** The file in which one run of {@code copy} tells the next what it has found. */
record StateFile(Path path) {
  private static final String FORMAT = "skep copy state 1";
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);

  /**
   * Apart from the suspects, both sides were found the same by a comparison that began after both
   * marks were taken. So it stays true whatever a later run does, or fails to do.
   *
   * @param choice the options that decide what is compared
   */
  record State(
      String format, String choice, Mark source, Mark target, List<Suspects.Entry> suspects) {}

  /** Throws if the file is something else, since it is about to be replaced. */
  Optional<State> read() {
    try {
      if (Files.notExists(path) || (Files.isRegularFile(path) && Files.size(path) == 0)) {
        return Optional.empty();
      }
      State state = Files.isRegularFile(path) ? JSON.readValue(path.toFile(), State.class) : null;
      if (state == null || !FORMAT.equals(state.format())) {
        throw foreign();
      }
      return Optional.of(state);
    } catch (JsonProcessingException e) {
      throw foreign();
    } catch (IOException e) {
      throw failure("read", e);
    }
  }

  private SetupException foreign() {
    return new SetupException(
        "%s is not a state of this release's copy, or is damaged. Delete it, or give --state another name."
            .formatted(path));
  }

  /** Finds out before the long work whether its outcome can be kept. */
  void checkWritable() {
    try {
      Files.delete(draft());
    } catch (IOException e) {
      throw failure("write", e);
    }
  }

  void write(String choice, Mark source, Mark target, Suspects suspects) {
    try {
      Path draft = draft();
      try {
        JSON.writeValue(
            draft.toFile(), new State(FORMAT, choice, source, target, suspects.entries()));
        Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw failure("write", e);
    }
  }

  void delete() {
    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      throw failure("delete", e);
    }
  }

  private Path draft() throws IOException {
    return Files.createTempFile(path.toAbsolutePath().resolveSibling("."), "state", ".partial");
  }

  private SetupException failure(String verb, IOException e) {
    return new SetupException(
        "Cannot %s %s: %s. Give --state a file in a directory that this user may write."
            .formatted(verb, path, SetupException.reason(e)),
        e);
  }
}
