package dev.skep.metastore.tools.catchup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.metastore.config.Setting;
import dev.skep.metastore.config.Settings;
import dev.skep.metastore.model.Refusal;
import dev.skep.metastore.tools.remote.Remote;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.hive.metastore.api.NotificationEvent;
import org.apache.hadoop.hive.metastore.api.NotificationEventRequest;

/**
 * One side's log of events.
 *
 * @param side "source" or "target", for messages
 */
record EventTrail(String side, Remote remote) {
  /** Few, because one event may hold a thousand partitions. */
  private static final int EVENTS_AT_ONCE = 20;

  /**
   * A point in a log. Every change that is committed after it was taken has a higher id.
   *
   * @param metastore its UUID
   * @param digest of that event, or empty if the log does not have it. After a restore of the
   *     metastore's database, the same id is given to another event.
   */
  record Mark(String metastore, long event, String digest) {}

  Mark mark() throws NoShortcut {
    try {
      checkIsOn();
      long last = remote.call(hms -> hms.get_current_notificationEventId()).getEventId();
      return new Mark(remote.call(hms -> hms.get_metastore_db_uuid()), last, digest(last));
    } catch (Refusal e) {
      throw unreadable(e);
    }
  }

  private void checkIsOn() throws NoShortcut {
    if (!remote.version.hasCatalogs()) {
      throw new NoShortcut(
          "The %s is older than Hive 3, and may give two events one id.".formatted(side));
    } else if (hasListener(Setting.TRANSACTIONAL_LISTENERS)) {
      return;
    } else if (!remote.version.isSkep()) {
      // Any other listener runs after the commit, and its event may be lost.
      throw new NoShortcut(
          "The %s does not have DbNotificationListener in %s."
              .formatted(side, Setting.TRANSACTIONAL_LISTENERS.key()));
    } else if (!hasListener(Setting.LISTENERS) && !Boolean.parseBoolean(setting(Setting.EVENTS))) {
      throw new NoShortcut(
          "The %s logs no events. Start it with %s=true.".formatted(side, Setting.EVENTS.key()));
    }
  }

  private boolean hasListener(Setting listeners) {
    return Settings.namesEventLog(setting(listeners));
  }

  private String setting(Setting setting) {
    return remote.call(hms -> hms.get_config_value(setting.key(), ""));
  }

  private String digest(long id) throws NoShortcut {
    return after(Math.max(0, id - 1), 1).stream()
        .filter(event -> event.getEventId() == id)
        .map(event -> event.getEventTime() + event.getEventType() + event.getMessage())
        .map(text -> UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString())
        .findAny()
        .orElse("");
  }

  private List<NotificationEvent> after(long id, int most) throws NoShortcut {
    NotificationEventRequest request = new NotificationEventRequest(id);
    request.setMaxEvents(most);
    try {
      return remote.call(hms -> hms.get_next_notification(request)).getEvents();
    } catch (Refusal e) {
      throw unreadable(e);
    }
  }

  /** Adds what has changed between two marks, if every event between them is there. */
  void follow(Mark from, Mark to, Suspects suspects) throws NoShortcut {
    if (!from.metastore().equals(to.metastore())) {
      throw new NoShortcut("The %s is another metastore than in the last run.".formatted(side));
    }
    if (to.event() < from.event() || !digest(from.event()).equals(from.digest())) {
      throw new NoShortcut(
          "The %s no longer has event %s as the last run saw it. It has expired, or the database was restored."
              .formatted(side, from.event()));
    }
    long last = from.event();
    while (last < to.event()) {
      List<NotificationEvent> events =
          after(last, (int) Math.min(EVENTS_AT_ONCE, to.event() - last));
      if (events.isEmpty()) {
        throw gap(last + 1);
      }
      for (NotificationEvent event : events) {
        if (event.getEventId() != ++last) {
          throw gap(last);
        }
        EventEffects.add(event, suspects);
      }
    }
  }

  private NoShortcut gap(long id) {
    return new NoShortcut("The %s's events have a gap at %s.".formatted(side, id));
  }

  private NoShortcut unreadable(Refusal refusal) {
    return new NoShortcut(
        "The %s does not show its events. %s".formatted(side, Remote.reason(refusal)));
  }
}
