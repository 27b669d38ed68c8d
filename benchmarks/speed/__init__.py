"""`make bench`: the selector's time and memory, each beside a peer's in the same run."""
