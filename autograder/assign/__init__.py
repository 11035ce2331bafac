"""Turns an assignment's master into the student copy, and proves that its checks are right."""
