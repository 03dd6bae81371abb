package dev.skep.metastore.tools.catchup;

/** Events cannot vouch for anything, for the reason in the message. */
final class NoShortcut extends Exception {
  private static final long serialVersionUID = 1L;

  NoShortcut(String reason) {
    super(reason);
  }
}
