package dev.perch.tests;

import dev.perch.api.Event;
import dev.perch.api.Handler;
import java.nio.file.Files;
import java.nio.file.Path;

/** For a real worker process: halts its JVM on an event whose metadata names a file that exists. */
public final class Saboteur implements Handler {
  @Override
  public String name() {
    return "saboteur";
  }

  @Override
  public void handle(Event event) {
    if (event.data("metadata", "halt_while").map(Path::of).filter(Files::exists).isPresent()) {
      Runtime.getRuntime().halt(9);
    }
  }
}
