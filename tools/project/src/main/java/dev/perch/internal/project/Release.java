package dev.perch.internal.project;

import dev.perch.internal.template.Home;
import dev.perch.internal.template.TemplateFile;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.nio.file.Files;
import java.util.Map;
import java.util.Optional;
import java.util.ResourceBundle;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** This release of Perch: its version, and the template that it gives a project. */
public final class Release {
  public static final String VERSION =
      ResourceBundle.getBundle("dev.perch.internal.project.release").getString("version");

  static final String OWN_WORKER = "target/function.jar";
  static final String BUILT_WORKER = Project.VENDOR + "/worker.jar";

  private static final String HEADER =
      "# The template of Perch %s. perch upgrade finds your changes by comparing template.yaml with it.\n";
  private static final Pattern WRITTEN_BY =
      Pattern.compile("# The template of Perch (\\S+)\\. .*\\R");

  private Release() {}

  /** The checkout's template, with each {@code CodeUri} pointing at the project's jars. */
  static String templateFor(Project project) throws IOException {
    String worker = project.hasJava() ? OWN_WORKER : BUILT_WORKER;
    return Files.readString(Home.resolve(Project.TEMPLATE))
        .replace("CodeUri: functions/handlers/target/function.jar", "CodeUri: " + worker)
        .replaceAll(
            "CodeUri: functions/(\\w+)/target/function.jar",
            "CodeUri: " + Project.VENDOR + "/$1.jar");
  }

  /** Records that the project is now on this release. */
  static void mark(Project project) throws IOException {
    Files.writeString(project.base(), baseFor(project));
  }

  /** The parameters' defaults as the project's release gave them. A checkout records none. */
  static Map<String, String> defaultsOf(Project project) throws IOException {
    return Files.exists(project.base())
        ? TemplateFile.read(project.base()).parameters().defaults()
        : Map.of();
  }

  /** The release that wrote a base, if it says. */
  static Optional<String> versionOf(String base) {
    Matcher header = WRITTEN_BY.matcher(base);
    return header.lookingAt() ? Optional.of(header.group(1)) : Optional.empty();
  }

  static String templateIn(String base) {
    return WRITTEN_BY.matcher(base).replaceFirst("");
  }

  /** Why this release's jars do not belong with a project's template, if they do not. */
  static Optional<String> mismatchWith(Project project) throws IOException {
    if (!Files.exists(project.base())) {
      return Optional.of(
          "There is no "
              + Project.BASE
              + ". Restore it from git, or run perch upgrade --base FILE"
              + " with the template that this project began from.");
    }
    String base = Files.readString(project.base());
    if (base.lines().toList().equals(baseFor(project).lines().toList())) {
      return Optional.empty();
    }
    return Optional.of(
        versionOf(base)
            .filter(version -> !version.equals(VERSION))
            .map(
                version ->
                    "This project is on Perch %s, and this is perch %s. Use perch %1$s%s."
                        .formatted(
                            version, VERSION, isNewer(version) ? "" : ", or run perch upgrade"))
            .orElse(
                "This project's template is not the one that this perch gives it. Run perch upgrade."));
  }

  /** Whether a version is later than this one. */
  static boolean isNewer(String version) {
    return ModuleDescriptor.Version.parse(version)
            .compareTo(ModuleDescriptor.Version.parse(VERSION))
        > 0;
  }

  private static String baseFor(Project project) throws IOException {
    return HEADER.formatted(VERSION) + templateFor(project);
  }
}
