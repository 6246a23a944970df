/** Standard VAT. */
export const TAX_RATE = 0.21
