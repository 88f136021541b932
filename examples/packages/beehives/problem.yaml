problem_format_version: 2025-09
name: Beehives
uuid: aeb16e9b-c6e7-4ab7-8227-8217280bb02f
limits:
  time_limit: 1
  memory: 256
