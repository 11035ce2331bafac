"""How the course plugs into nbgrader, through its documented extension points."""
