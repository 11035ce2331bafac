"""JupyterLab, set up for one course."""
