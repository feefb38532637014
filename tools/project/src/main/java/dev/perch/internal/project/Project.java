package dev.perch.internal.project;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.perch.worker.WorkerFunction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A directory that deploys Perch: a team's own repository, or Perch's checkout. */
public record Project(Path root) {
  static final String TEMPLATE = "template.yaml";
  static final String BASE = ".perch-template.yaml";
  static final String VENDOR = "vendor/perch";

  public Project {
    root = root.toAbsolutePath().normalize();
  }

  /** The project that a directory is in. */
  public static Optional<Project> around(Path directory) throws IOException {
    for (Path at = directory.toAbsolutePath().normalize(); at != null; at = at.getParent()) {
      Project project = new Project(at);
      if (project.exists()) {
        return Optional.of(project);
      }
    }
    return Optional.empty();
  }

  /** A repository may hold the templates of other applications, which are passed over. */
  boolean exists() throws IOException {
    return Files.exists(base())
        || (Files.isRegularFile(template())
            && Files.readString(template(), ISO_8859_1).contains(WorkerFunction.class.getName()));
  }

  public Path template() {
    return root.resolve(TEMPLATE);
  }

  /** The template as the project's release of Perch wrote it. */
  Path base() {
    return root.resolve(BASE);
  }

  Path samConfig() {
    return root.resolve(SamConfig.FILE_NAME);
  }

  Path pom() {
    return root.resolve("pom.xml");
  }

  Path vendor() {
    return root.resolve(VENDOR);
  }

  /** A project that only forwards has no Java, and deploys the worker as Perch built it. */
  public boolean hasJava() {
    return Files.exists(pom());
  }

  /** The checkout builds Perch itself, so it has nothing to install or to upgrade. */
  boolean isCheckout() {
    return Files.exists(root.resolve("functions/worker/pom.xml"));
  }

  /** A file's name as messages give it. */
  String nameOf(Path file) {
    return root.relativize(file.toAbsolutePath().normalize()).toString();
  }
}
