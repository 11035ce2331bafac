"""Support vector machines on MNIST, one digit against the rest: `python -m book.mnist --help`."""
