package dev.perch.api;

/** A payment's money, in minor units: 1999 is 19.99 USD, and 500 is 500 JPY. */
public interface Payment {
  /** An ISO 4217 code in lower case, as Stripe writes it. */
  String currency();

  long amountReceived();

  /**
   * It falls again when a refund fails. A released hold is no refund.
   *
   * @throws IllegalStateException if the provider's {@code types} leave out both {@code
   *     charge.refunded} and {@code refund.created}, so that Perch cannot know
   */
  long amountRefunded();
}
