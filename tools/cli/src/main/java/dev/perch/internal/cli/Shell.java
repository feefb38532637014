package dev.perch.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.perch.internal.aws.Aws;
import dev.perch.internal.aws.services.AwsServices;
import dev.perch.internal.ports.Machine;
import dev.perch.internal.ports.Services;
import java.io.Console;
import java.io.PrintWriter;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the command line takes from the process that runs it.
 *
 * @param console null where no person is there to ask
 * @param services gives the tables, queues and secrets of an account
 */
public record Shell(
    PrintWriter out,
    PrintWriter err,
    Map<String, String> environment,
    @Nullable Console console,
    Clock clock,
    Consumer<Duration> sleep,
    Function<Aws, Services> services) {

  static Shell system() {
    return new Shell(
        new PrintWriter(System.out, true, UTF_8),
        new PrintWriter(System.err, true, UTF_8),
        System.getenv(),
        System.console(),
        Clock.tickMillis(ZoneOffset.UTC),
        Machine.REAL::pause,
        AwsServices::new);
  }
}
