"""What many classified texts add up to: class shares, samples to label, and topics."""
