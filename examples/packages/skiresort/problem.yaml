problem_format_version: 2025-09
name: Ski Resort
uuid: f06f3b5a-9036-4e52-ab85-988e5859a08f
limits:
  time_limit: 2
  memory: 256
