"""What many classified texts add up to: class shares, and the words that drive them."""
