package dev.perch.internal.reconciler;

import dev.perch.internal.bird.BirdException;
import dev.perch.internal.bird.Pace;
import java.time.Instant;
import java.util.function.Consumer;

/**
 * One run of the {@link Check}, as its steps see it.
 *
 * @param save stores the progress, except in a dry run
 * @param say tells an operator who is watching how it is going
 */
record Run(
    Scope scope, Progress progress, Runnable save, Pace pace, Report report, Consumer<String> say) {
  /**
   * Takes a step whose failure leaves the run unfinished, and keeps no later step from being taken.
   * The deadline, throttling and the loss of the lease end the run.
   */
  void step(String name, Runnable work) {
    try {
      report.unlessBirdFails(work);
    } catch (BirdException | Pace.OutOfTimeException endsTheRun) {
      throw endsTheRun;
    } catch (RuntimeException e) {
      report.unfinished.add(name + " did not finish. " + Report.why(e));
      save.run();
    }
  }

  /** The same run, once it is known from when its provider's events have been owed. */
  Run owingFrom(Instant start, Instant now) {
    return new Run(scope.forOneOwing(start, now), progress, save, pace, report, say);
  }
}
