package dev.perch.internal.ports;

/** One secret. Either call may throw a {@link ServiceException}. */
public interface Secret {
  /** Its text without the space around it, which is empty until something has been stored. */
  String read();

  void write(String text);
}
