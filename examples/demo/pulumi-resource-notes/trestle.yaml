name: notes
version: 1.0.0
description: Notes and checklists, kept as files in a folder.
config:
  folder: {default: {env: [NOTES_FOLDER]}}
