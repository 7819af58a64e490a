"""Why a model gave a text its label, and ways to show it."""
