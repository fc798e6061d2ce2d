"""Speed, memory and agreement measurements. See docs/performance.md."""
