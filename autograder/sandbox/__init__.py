"""Starts, confines, watches and talks to the processes that run students' code."""
