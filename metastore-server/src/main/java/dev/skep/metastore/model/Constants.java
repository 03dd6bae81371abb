package dev.skep.metastore.model;

import java.util.Locale;

/** How an enum's constants read in a message or on a page. */
public final class Constants {
  private Constants() {}

  /** Such as "nested name" for {@code NESTED_NAME}. */
  public static String words(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
