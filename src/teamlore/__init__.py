"""A team's memory for its coding agents. The public Python interface is `teamlore.api`."""

__version__ = "0.1.0"
