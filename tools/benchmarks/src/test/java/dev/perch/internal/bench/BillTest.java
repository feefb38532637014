package dev.perch.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BillTest {
  @Test
  void an_in_order_sms_takes_at_most_eight_write_units_an_event() throws IOException {
    try (Testbed testbed = new Testbed();
        Installation site = testbed.install(Map.of())) {
      Bill bill = Bill.count(site);

      assertThat(bill.writeUnits()).as("%s", bill).isLessThanOrEqualTo(8);
      assertThat(bill.writeUnitsOf())
          .containsKeys("InboxTable", "InboxTable/by-lane", "LedgerTable", "LedgerTable/by-day");
    }
  }
}
