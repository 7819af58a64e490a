"""Running a scorer over files: streaming, resuming and Dask. It knows nothing of models."""
