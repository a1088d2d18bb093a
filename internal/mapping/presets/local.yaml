# What the local provider's schema does not say about the order of a replacement.
resources:
  # The id is a hash of the content. A create overwrites the file of that name, and a delete removes it.
  local_file: {uniqueNames: [filename]}
  local_sensitive_file: {uniqueNames: [filename]}
