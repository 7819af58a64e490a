"""What each command does, as one call. These join the model to files, summaries and reports."""
