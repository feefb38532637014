package dev.perch.internal.template;

import java.nio.file.Path;

/**
 * Perch's own files: a checkout, or the archive's {@code share}. The launchers and the build name
 * it.
 */
public final class Home {
  private Home() {}

  public static Path resolve(String relative) {
    return Path.of(System.getProperty("perch.home", ".")).resolve(relative);
  }
}
