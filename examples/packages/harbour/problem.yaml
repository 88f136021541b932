problem_format_version: 2025-09
name: Harbour Dues
uuid: 04b85234-2da7-4170-a13d-22a5a9d9d953
limits:
  time_limit: 2
  memory: 256
