problem_format_version: 2025-09
name: Forklift Exam
uuid: fc69ebf0-6ded-4720-9c76-ec74a791133a
limits:
  time_limit: 1
  memory: 256
