"""Times and durations are whole nanoseconds. These convert other units to them."""

NS_PER_MS = 1_000_000
NS_PER_SECOND = 1_000_000_000
