"""Tweet files in, result files out."""
