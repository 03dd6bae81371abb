package dev.skep.benchmark;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * Has Iceberg's reference server write local files as Skep does: in one piece, through to the disk.
 * With Hadoop's, it would leave them in memory, and start a process for each file and directory.
 */
public final class DurableFileIO implements FileIO {
  private static final long serialVersionUID = 1L;

  static Path path(String location) {
    return Path.of(location.replaceFirst("^file:", ""));
  }

  @Override
  public InputFile newInputFile(String location) {
    InputFile local = org.apache.iceberg.Files.localInput(path(location).toFile());
    return new InputFile() {
      @Override
      public long getLength() {
        return local.getLength();
      }

      @Override
      public SeekableInputStream newStream() {
        return local.newStream();
      }

      /** With its scheme, since a catalog compares it with its pointer. */
      @Override
      public String location() {
        return location;
      }

      @Override
      public boolean exists() {
        return local.exists();
      }
    };
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new OutputFile() {
      @Override
      public PositionOutputStream create() {
        return new NewFile(path(location));
      }

      /** A catalog never writes one name twice. */
      @Override
      public PositionOutputStream createOrOverwrite() {
        return create();
      }

      @Override
      public String location() {
        return location;
      }

      @Override
      public InputFile toInputFile() {
        return newInputFile(location);
      }
    };
  }

  @Override
  public void deleteFile(String location) {
    try {
      Files.deleteIfExists(path(location));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class NewFile extends PositionOutputStream {
    private final Path file;
    private final ByteArrayOutputStream content = new ByteArrayOutputStream();
    private boolean isClosed;

    NewFile(Path file) {
      this.file = file;
    }

    @Override
    public long getPos() {
      return content.size();
    }

    @Override
    public void write(int value) {
      content.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      content.write(bytes, offset, length);
    }

    @Override
    public void close() throws IOException {
      if (!isClosed) {
        isClosed = true;
        Path directory = file.resolveSibling("");
        if (!Files.isDirectory(directory)) {
          Files.createDirectories(directory);
        }
        Files.write(
            file, content.toByteArray(), StandardOpenOption.CREATE_NEW, StandardOpenOption.DSYNC);
      }
    }
  }
}
