"""What every layer shares: errors, messages, limits, cancellation, folders and the values of results."""
