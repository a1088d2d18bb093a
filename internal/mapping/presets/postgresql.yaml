# What the PostgreSQL provider's schema does not say about the order of a replacement.
resources:
  # Deleting a grant revokes its privileges, also those that the new grant has just given: a grant on the tables a and b
  # that replaces one on a would be left with b. `object_type` is not in the key, because revoking a privilege on a
  # table revokes it on the table's columns too.
  postgresql_grant: {uniqueNames: [[role, database, schema]]}

  # The server keeps one row for each of these keys. A create overwrites that row, and a delete removes it.
  postgresql_default_privileges: {uniqueNames: [[role, owner, database, schema, object_type]]}
  postgresql_grant_role: {uniqueNames: [[role, grant_role]]}
  postgresql_security_label: {uniqueNames: [[object_name, object_type, label_provider]]}
