"""The scripts that build and measure the bundled lexica."""
