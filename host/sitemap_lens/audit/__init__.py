"""The audit: rules run on demand over the store, one module for each family of rules."""
