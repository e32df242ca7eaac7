"""How two values, or two ticks of two trees, differ. `tracing.difference` searches with these."""
