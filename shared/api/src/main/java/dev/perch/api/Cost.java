package dev.perch.api;

import java.math.BigDecimal;
import java.util.Optional;

/** What a message costs so far, without tax. An empty component is unpriced, which is not zero. */
public interface Cost {

  /** The exact sum of the components. */
  BigDecimal amount();

  /** An ISO 4217 code. */
  String currencyCode();

  /** Bird's charge. */
  Optional<BigDecimal> transactionAmount();

  /** Third parties' fees, such as a carrier's surcharge. */
  Optional<BigDecimal> passthroughAmount();
}
