"""What runs beside the student's code. Nothing here is trusted, and nothing here is secret."""
