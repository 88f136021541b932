"""What an operator needs around the jobs: the doctor, and a long-running process's lock, upkeep and backups."""

from engine.operations.doctor import Check, checks
from engine.operations.process import backup, for_strangers, run_worker, sole_server, upkeep, without_docker

__all__ = ["Check", "backup", "checks", "for_strangers", "run_worker", "sole_server", "upkeep", "without_docker"]
