# The secrets that an imported PostgreSQL object lacks.
resources:
  # The server keeps only a hash of a password.
  postgresql_role: {import: {unread: [password]}}
