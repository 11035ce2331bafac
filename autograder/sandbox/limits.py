"""What one submission may use. `course.toml` overrides these under `[limits]`."""

from dataclasses import dataclass

MEGABYTE = 2**20


@dataclass(frozen=True)
class Limits:
    # Seconds are those that the code spends running or sleeping, never waiting for a free core.
    cell_seconds: float = 10.0
    check_seconds: float = 10.0
    submission_seconds: float = 600.0
    memory_mb: int = 1024
    processes: int = 1
    threads: int = 64
    disk_mb: int = 100
    files: int = 1000
    cell_output_kb: int = 50
    figures_mb: int = 10
    reply_mb: int = 16
