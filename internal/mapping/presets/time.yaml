# What the time provider's schema does not say about reading.
resources:
  # The provider notices only in a read that the time to rotate has come.
  time_rotating: {refresh: true}
