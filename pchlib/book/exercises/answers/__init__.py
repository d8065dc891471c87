"""Each chapter's `ANSWERS`, by the name that `check` takes and the label of the box."""
