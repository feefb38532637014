package dev.perch.internal.local;

import java.nio.file.Path;

/** The checkout that the tools run from. The launcher and the build both name it. */
public final class Home {
  private Home() {}

  public static Path resolve(String relative) {
    return Path.of(System.getProperty("perch.home", ".")).resolve(relative);
  }
}
