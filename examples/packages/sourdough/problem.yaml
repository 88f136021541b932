problem_format_version: 2025-09
name: Sourdough
uuid: d779662f-6be5-4ed1-8be4-3a9ec34896e4
limits:
  time_limit: 1
  memory: 256
