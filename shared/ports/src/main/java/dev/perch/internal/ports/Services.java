package dev.perch.internal.ports;

/** What lies beyond this process. Asking for a table, a queue or a secret makes no call. */
public interface Services {
  Store table(String name);

  MessageQueue queue(String url);

  Secret secret(String nameOrArn);

  Http http();

  /** The same with nothing cached, and with calls that give up while someone is still waiting. */
  Services impatient();
}
