package dev.skep.metastore.tools.backup;

import dev.skep.metastore.model.Refusal;
import dev.skep.thrift.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** A backup on a local disk. */
public final class BackupFile implements BackupPlace {
  private final Path file;

  public BackupFile(Path file) {
    this.file = file;
  }

  @Override
  public Backup read() {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw new SetupException(
          "Cannot read %s. Give a backup file that this user may read, or thrift://HOST:PORT."
              .formatted(this));
    }
    return Backup.check(file, this);
  }

  @Override
  public boolean holdsBackup() {
    if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(real())) {
      if (Backup.isOne(in)) {
        return true;
      }
    } catch (AccessDeniedException e) {
      throw new SetupException(
          "%s exists, and this user may not read it. Run this as its owner, or choose another name."
              .formatted(this),
          e);
    } catch (IOException unreadable) {
      // Then it is not ours to replace.
    }
    throw Backup.inTheWay(this);
  }

  /** What a symbolic link leads to, since a move would replace the link itself. */
  private Path real() {
    try {
      return Files.isSymbolicLink(file) ? file.toRealPath() : file.toAbsolutePath();
    } catch (IOException e) {
      throw new SetupException(
          "%s is a link that leads to no file. Give the file's own name.".formatted(this), e);
    }
  }

  /** Beside the file, so that it gets its name in one step. */
  @Override
  public Path draftDirectory() {
    return real().resolveSibling("");
  }

  @Override
  public void publish(Path draft) {
    try {
      Files.move(draft, real(), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new SetupException(
          "Cannot write %s: %s. Choose a name that is open to this user."
              .formatted(this, SetupException.reason(e)),
          e);
    }
  }

  @Override
  public String toString() {
    return Refusal.quote(file);
  }
}
