package dev.perch.internal.rig;

import dev.perch.internal.config.Config;
import dev.perch.internal.template.Home;
import dev.perch.internal.template.TemplateFile;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * Perch's own {@code template.yaml}, parsed once for all the stacks that have no blocks to fill.
 */
final class OwnTemplate {
  private static final TemplateFile PLAIN = read().with(Config.NONE);

  private OwnTemplate() {}

  static TemplateFile with(Config config) {
    return config.equals(Config.NONE) ? PLAIN : PLAIN.with(config);
  }

  private static TemplateFile read() {
    try {
      return TemplateFile.read(Home.resolve("template.yaml"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
