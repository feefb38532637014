package dev.perch.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BillTest {
  @Test
  void an_in_order_sms_takes_fewer_than_six_write_units_an_event_however_many_handlers_there_are()
      throws IOException {
    try (Testbed testbed = new Testbed();
        Installation one = testbed.install(Map.of());
        Installation five = testbed.install(Map.of())) {
      Bill bill = Bill.count(one, 1);

      assertThat(bill.writeUnits()).as("%s", bill).isLessThanOrEqualTo(5.7);
      assertThat(bill.writeUnitsOf())
          .containsKeys("InboxTable", "InboxTable/by-lane", "LedgerTable", "LedgerTable/by-day")
          .isEqualTo(Bill.count(five, 5).writeUnitsOf());
    }
  }

  @Test
  void the_worker_makes_at_most_five_calls_for_each_event_of_a_full_batch() throws IOException {
    try (Testbed testbed = new Testbed();
        Installation site = testbed.install(Map.of())) {
      Bill bill = Bill.ofTheWorkerInBatches(site);

      assertThat(bill.callsToDynamoDb()).as("%s", bill).isBetween(3.0, 5.0);
    }
  }
}
