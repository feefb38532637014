package dev.perch.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.audit.Finding;
import dev.perch.internal.aws.services.AwsServices;
import dev.perch.internal.cli.Operator;
import dev.perch.internal.cli.Ran;
import dev.perch.internal.storm.Build;
import dev.perch.internal.storm.Disaster;
import dev.perch.internal.storm.Storm;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The runbook's steps for a restore, in the middle of a storm and judged by its audit. */
@Tag("races")
class DrillsTest {
  private static final String INBOX = "InboxTable";
  private static final String LEDGER = "LedgerTable";

  /**
   * Takes which of the two backups each table comes back from, or nothing for a table that has
   * none.
   */
  private static List<Finding> drill(
      List<String> lost, Map<String, Integer> backups, boolean restores) throws IOException {
    try (Storm storm = new Storm(Servers.shared(), 21, 0, Build.AS_WRITTEN);
        Operator operator =
            new Operator(
                storm.stack().name(), storm.stack().endpoints(), AwsServices::new, storm.clock())) {
      Tables tables = new Tables(storm.stack());
      String since = storm.clock().instant().toString();
      return storm.drill(
          30,
          6,
          new Disaster() {
            private final List<String> copies = new ArrayList<>();

            @Override
            public void backUp(int time) {
              backups.forEach(
                  (table, wanted) ->
                      copies.addAll(
                          wanted == time
                              ? List.of(
                                  table.equals(INBOX) ? "--inbox" : "--ledger", tables.copy(table))
                              : List.of()));
            }

            @Override
            public void strike() {
              lost.forEach(tables::empty);
            }

            @Override
            public void restore() {
              if (restores) {
                copies.add(0, copies.isEmpty() ? "rebuild" : "restore");
                perch(copies.toArray(String[]::new));
              }
              perch("recover", "--since", since, "--every-timeline", "--wait", "0");
            }

            @Override
            public boolean losesRows() {
              return lost.contains(INBOX);
            }

            private void perch(String... command) {
              Ran ran = operator.start(storm.clock()::advance, command).join();
              assertThat(ran.err()).doesNotContain("Exception");
              assertThat(ran.out()).isNotEmpty().doesNotContain("cannot be read");
            }
          });
    }
  }

  @Test
  void both_tables_are_lost_and_come_back_from_different_times() throws IOException {
    assertThat(drill(List.of(INBOX, LEDGER), Map.of(INBOX, 0, LEDGER, 1), true)).isEmpty();
  }

  @Test
  void the_inbox_is_lost_and_comes_back_older_than_the_ledger() throws IOException {
    assertThat(drill(List.of(INBOX), Map.of(INBOX, 0), true)).isEmpty();
  }

  @Test
  void the_ledger_is_lost_and_comes_back_older_than_the_inbox() throws IOException {
    assertThat(drill(List.of(LEDGER), Map.of(LEDGER, 0), true)).isEmpty();
  }

  @Test
  void the_ledger_is_lost_with_no_backup_and_is_rebuilt() throws IOException {
    assertThat(drill(List.of(LEDGER), Map.of(), true))
        .filteredOn(
            finding -> finding.promise() != 9 || !finding.text().contains("never heard of the end"))
        .isEmpty();
  }

  @Test
  void without_the_restore_the_audit_fails() throws IOException {
    assertThat(drill(List.of(LEDGER), Map.of(), false))
        .map(Finding::toString)
        .anyMatch(finding -> finding.matches("P5: .* again, though the stack had its outcome"));
  }
}
