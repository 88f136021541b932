"""What an operator needs around the jobs: the doctor, and a long-running process's lock, upkeep and backups."""
