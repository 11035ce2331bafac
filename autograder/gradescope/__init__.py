"""The same checks on Gradescope: the zip that it is given, and what runs there."""
