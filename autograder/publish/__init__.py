"""What goes out after grading: marks, feedback and the report."""
