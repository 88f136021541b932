problem_format_version: 2025-09
name: Bunting
uuid: 767540c0-f889-403c-91ff-11d243e4f501
limits:
  time_limit: 2
  memory: 256
