# A real database server for the postgresql provider. It has an environment of its own, which tools/install may have to
# put in another place.
channels: [conda-forge]
dependencies:
  - postgresql=17.10
