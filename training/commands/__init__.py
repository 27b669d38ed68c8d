"""`selector-train`. Each subcommand is a module whose `run(args)` returns what to print."""


class Refusal(str):
    """What to print when the gate has refused the new model."""
