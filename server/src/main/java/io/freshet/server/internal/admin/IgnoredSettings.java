package io.freshet.server.internal.admin;

import io.freshet.server.internal.config.Finding;
import java.util.List;

/** Words what has no effect. A folder from EMS has dozens, which would bury the real warnings. */
final class IgnoredSettings {
  private static final int MOST_EXPLAINED = 5;
  private static final int MOST_NAMED = 200;

  private IgnoredSettings() {}

  /** A line with the reason for each of a few, or else one line that names them. */
  static List<String> lines(List<Finding> ignored) {
    if (ignored.size() <= MOST_EXPLAINED) {
      return ignored.stream().map(Finding::toString).toList();
    }
    List<String> names = ignored.stream().map(Finding::subject).distinct().toList();
    int unnamed = names.size() - MOST_NAMED;
    return List.of(
        "%d settings are overridden or have no effect here, and freshet check --config DIR says why. They concern: %s%s."
            .formatted(
                ignored.size(),
                String.join(", ", unnamed > 0 ? names.subList(0, MOST_NAMED) : names),
                unnamed > 0 ? " and " + unnamed + " more" : ""));
  }
}
